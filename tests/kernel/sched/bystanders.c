// SPDX-License-Identifier: GPL-2.0
/*
 * bystanders CASE: events that a filled or a scattered turn could harm. Each case prints figures
 * for no-worse.awk. They need 5 free general counters, as on Zen 4 beside the NMI watchdog.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "../../never-worse/known-work.h"
#include "../../never-worse/ticks.h"
#include "open-event.h"
#include "rotation.h"
#include "tsc.h"

#define US	1000L
#define MS	(1000 * US)
#define CGROUP	"/sys/fs/cgroup/bystanders"

static struct perf_event_attr plain;
static int to_child[2], from_child[2];

static void work_for(int64_t time)
{
	for (int64_t end = now() + time; now() < end; )
		empty_loop(100, NULL);
}

static void work_for_about(int64_t time)
{
	work_for(time / 2 + rand() % time);
}

static int open_group(struct perf_event_attr attr, int size)
{
	int leader = open_event(attr, -1);

	while (--size)
		open_event(plain, leader);
	return leader;
}

static double share(int fd)
{
	struct reading reading = take_reading(fd);

	return 100.0 * reading.running / reading.enabled;
}

static pid_t start_echo(void)
{
	pid_t child;
	char byte;

	if (pipe(to_child) || pipe(from_child))
		err(1, "pipe");
	child = fork();
	while (!child && read(to_child[0], &byte, 1) == 1 && write(from_child[1], &byte, 1) == 1)
		;
	return child;
}

static void round_trip(void)
{
	char byte = 0;

	if (write(to_child[1], &byte, 1) != 1 || read(from_child[0], &byte, 1) != 1)
		err(1, "the child does not answer");
}

static void stop(pid_t child)
{
	kill(child, SIGKILL);
	wait(NULL);
}

/* When the first group is disabled, the one that fills is the only one on. */
static void regions(void)
{
	int first = open_group(plain, 3), waiting = open_group(plain, 3);

	open_group(plain, 1);
	for (int64_t end = now() + SECOND; now() < end; ) {
		ioctl(first, PERF_EVENT_IOC_ENABLE, 0);
		work_for(20 * US);
		ioctl(first, PERF_EVENT_IOC_DISABLE, 0);
		work_for_about(300 * US);
	}
	printf("share %.2f the group behind one that is on in bursts\n", share(waiting));
}

/* Eight groups stay, and four are @reopened or else switched on and off. */
static void come_and_go(bool reopened)
{
	double sum = 0;
	int fds[12];

	for (int i = 0; i < (reopened ? 8 : 12); i++)
		fds[i] = open_event(plain, -1);
	for (int64_t end = now() + 3 * SECOND; now() < end; ) {
		for (int i = 8; i < 12; i++) {
			if (reopened)
				fds[i] = open_event(plain, -1);
			else
				ioctl(fds[i], PERF_EVENT_IOC_ENABLE, 0);
		}
		work_for_about(12 * MS);
		for (int i = 8; i < 12; i++) {
			if (reopened)
				close(fds[i]);
			else
				ioctl(fds[i], PERF_EVENT_IOC_DISABLE, 0);
		}
		work_for_about(12 * MS);
	}
	for (int i = 0; i < 8; i++)
		sum += share(fds[i]);
	printf("share %.2f the groups that stay\n", sum / 8);
}

static void toggled(void)
{
	come_and_go(false);
}

static void reopened(void)
{
	come_and_go(true);
}

/* Parent and child swap contexts, so their groups stay on while the cgroup changes. */
static void pinned_cgroup(void)
{
	static const int sizes[] = { 3, 4, 2, 4 };
	struct perf_event_attr pinned = plain;
	int cgroup, working = 0;
	char pid[16];
	pid_t child;

	/* Both get the list in this order, in which no turn uses all five counters. */
	plain.inherit = 1;
	rotate_every(200);
	work_for(10 * MS);
	for (int i = 0; i < 4; i++)
		open_group(plain, sizes[i]);
	rotate_every(4);
	work_for(250 * MS);

	child = start_echo();
	mkdir(CGROUP, 0755);
	snprintf(pid, sizeof(pid), "%d", child);
	write_file(CGROUP "/cgroup.procs", pid);
	cgroup = open(CGROUP, O_RDONLY);
	pinned.pinned = 1;
	for (int i = 0; i < 40; i++) {
		int fd;

		work_for_about(6 * MS);
		fd = try_cgroup_event(pinned, cgroup, 0, -1);
		round_trip();
		working += take_reading(fd).running > 0;
		close(fd);
	}
	stop(child);
	printf("total %d pinned events of a cgroup that ran\n", working);
}

/* Two groups with different branch filters, which the large ones keep apart in the list */
static void branch_filters(void)
{
	const size_t page = getpagesize();
	struct perf_event_attr attr = plain;
	struct perf_event_mmap_page *ring;
	int samples = 0, with_branches = 0;
	uint64_t at;

	attr.sample_period = 5003;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_COND;
	rotate_every(200);
	work_for(10 * MS);
	ring = mmap(NULL, 257 * page, PROT_READ | PROT_WRITE, MAP_SHARED, open_group(attr, 2), 0);
	if (ring == MAP_FAILED)
		err(1, "mmap");
	open_group(plain, 4);
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY_RETURN;
	open_group(attr, 2);
	open_group(plain, 4);
	rotate_every(4);
	work_for(250 * MS);

	at = ring->data_head;
	empty_loop(3000000, NULL);
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	while (at < ring->data_head) {
		struct perf_event_header *header = (void *)ring + page + at;

		if (header->type == PERF_RECORD_SAMPLE) {
			samples++;
			with_branches += *(uint64_t *)(header + 1) > 0;
		}
		at += header->size;
	}
	if (!samples)
		errx(1, "no samples");
	printf("share %.2f samples that have branches\n", 100.0 * with_branches / samples);
}

/* Two pairs leave a counter vacant that no third can use. */
static void refused_pairs(void)
{
	pid_t child = start_echo();
	int64_t start;

	for (int i = 0; i < 16; i++)
		open_event(unshared(known_attr(find_known_event("flops"), 0)), -1);
	start = now();
	for (int i = 0; i < 1000; i++)
		round_trip();
	printf("cost %ld a round trip\n", (now() - start) / 1000);
	stop(child);
}

/* This one is for a hybrid CPU with three CPUs. No event has time_on_pmu. */
static void migration(void)
{
	struct perf_event_attr dummy = {
		.type	= PERF_TYPE_SOFTWARE,
		.config	= PERF_COUNT_SW_DUMMY,
	};
	int64_t start;

	open_event(plain, -1);
	for (int i = 0; i < 1000; i++)
		open_event_on(dummy, 0, 2, -1);
	start = now();
	for (int i = 0; i < 300; i++)
		pin(!(i & 1));
	printf("cost %ld a move to the other core type\n", (now() - start) / 300);
}

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	{ "regions", regions }, { "toggled", toggled }, { "reopened", reopened },
	{ "pinned-cgroup", pinned_cgroup }, { "branch-filters", branch_filters },
	{ "refused-pairs", refused_pairs }, { "migration", migration },
};

int main(int argc, char **argv)
{
	pin(0);
	srand(atoi(getenv("TRY") ?: "1"));
	plain = known_attr(find_known_event("branches"), 0);

	for (size_t i = 0; argc == 2 && i < ARRAY_SIZE(cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			return 0;
		}
	}
	errx(2, "usage: bystanders CASE");
}
