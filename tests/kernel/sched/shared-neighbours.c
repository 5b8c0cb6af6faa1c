// SPDX-License-Identifier: GPL-2.0
/*
 * shared-neighbours CASE: events that the sharing of a counter by others could harm. Each case
 * prints a percentage. The first three are for Sapphire Rapids, and the others for Zen 4.
 */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "../../never-worse/known-work.h"
#include "open-event.h"
#include "rdpmc.h"
#include "rotation.h"

#define INSTRUCTIONS	0xc0
#define AMD_BRANCHES	0xc2
#define AMD_MISSES	0xc3
#define INTEL_BRANCHES	0xc4
#define INTEL_MISSES	0xc5
#define INTEL_LOADS	0x81d0
/* This makes copies of an event differ. */
#define THRESHOLD(n)	((n) << 24)

static struct perf_event_attr raw(uint64_t config)
{
	return (struct perf_event_attr){
		.type		= PERF_TYPE_RAW,
		.config		= config,
		.read_format	= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.exclude_kernel	= 1,
	};
}

static int open_on_cpu(struct perf_event_attr attr)
{
	return open_event_on(attr, -1, 0, -1);
}

static void branch(unsigned long times)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(times));
}

/* What @fd counts of a loop */
static double percent_counted(int fd, unsigned long branches)
{
	uint64_t before = take_reading(fd).count;

	branch(branches);
	return 100.0 * (take_reading(fd).count - before) / branches;
}

/*
 * A follower's reservation fits only if a running event moves, which it does not. A task that
 * can use RDPMC then has the counters cleared that look idle.
 */
static double unmoved(void)
{
	struct perf_event_attr mapped = raw(INTEL_MISSES), precise = raw(INTEL_MISSES);
	int victim, fd;

	precise.precise_ip = 1;
	victim = open_on_cpu(unshared(precise));
	open_on_cpu(raw(INTEL_LOADS));
	open_on_cpu(raw(INTEL_BRANCHES));

	mapped.disabled = 1;
	open_event(raw(INTEL_LOADS), -1);
	fd = open_event(mapped, -1);
	if (mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
		err(1, "mmap");

	branch(1000000);
	return take_reading(victim).count / 10000.0;
}

/* A group of software events moves to the core PMU with a member that is throttled. */
static double moved_group(void)
{
	struct perf_event_attr clock = {
		.type	= PERF_TYPE_SOFTWARE,
		.config	= PERF_COUNT_SW_CPU_CLOCK,
	};
	int leader = open_event(clock, -1);

	clock.sample_period = 100000;
	open_event(clock, leader);
	open_event(raw(INTEL_BRANCHES), leader);
	return percent_counted(open_event(raw(INTEL_BRANCHES), -1), 10000000);
}

/* The counter of a precise event is reloaded after it has been throttled. Returns the drops. */
static double throttled_page(void)
{
	struct perf_event_attr attr = raw(INSTRUCTIONS);
	uint64_t count, highest = 0;
	const int reads = 4000;
	int drops = 0;
	void *page;

	attr.precise_ip = 1;
	attr.sample_period = 20000;
	attr.wakeup_events = 1;
	page = mmap(NULL, 9 * getpagesize(), PROT_READ, MAP_SHARED, open_event(attr, -1), 0);
	if (page == MAP_FAILED)
		err(1, "mmap");

	for (int i = 0; i < reads; i++) {
		branch(1000);
		if (!read_user_page(page, &count))
			continue;
		drops += count < highest;
		highest = count > highest ? count : highest;
	}
	if (!highest)
		errx(1, "RDPMC is never allowed");
	return 100.0 * drops / reads;
}

/* A task's pinned group fits only on counters that are reserved. Returns the CPU's least share. */
static double pinned_on_reserved(void)
{
	struct perf_event_attr attr = raw(AMD_BRANCHES);
	int flexible[5], leader = -1;
	double least = 100;

	attr.pinned = 1;
	for (int i = 0; i < 3; i++)
		open_on_cpu(attr);
	for (int i = 0; i < 5; i++)
		flexible[i] = open_on_cpu(raw(INSTRUCTIONS | THRESHOLD(i)));
	for (int i = 0; i < 5; i++) {
		int fd;

		attr = raw(AMD_MISSES | THRESHOLD(i));
		attr.pinned = !i;
		attr.disabled = !i;
		fd = open_event(attr, leader);
		leader = i ? leader : fd;
	}
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	branch(30000000);

	for (int i = 0; i < 5; i++) {
		struct reading reading = take_reading(flexible[i]);

		if (100.0 * reading.running / reading.enabled < least)
			least = 100.0 * reading.running / reading.enabled;
	}
	return least;
}

/* Three of the CPU's groups take turns. Returns the share of one between jobs that pin events. */
static double between_jobs(void)
{
	struct perf_event_attr pinned = raw(AMD_MISSES);
	struct reading before, after;
	int fd;

	for (int i = 0; i < 3; i++) {
		fd = open_on_cpu(raw(AMD_BRANCHES));
		open_event_on(raw(INSTRUCTIONS), -1, 0, fd);
		open_event_on(raw(INSTRUCTIONS | THRESHOLD(1)), -1, 0, fd);
	}
	if (!fork()) {
		pinned.pinned = 1;
		fd = open_event(pinned, -1);
		open_event(raw(AMD_MISSES), fd);
		branch(1000000);
		_exit(0);
	}
	wait(NULL);
	usleep(100000);

	before = take_reading(fd);
	branch(30000000);
	after = take_reading(fd);
	return 100.0 * (after.running - before.running) / (after.enabled - before.enabled);
}

/* Move this task to a new cgroup that has a pinned event. */
static void enter_cgroup(const char *path, uint64_t config)
{
	struct perf_event_attr attr = raw(config);

	attr.pinned = 1;
	if (mkdir(path, 0755) || chdir(path) ||
	    try_cgroup_event(attr, open(".", O_RDONLY), 0, -1) < 0)
		err(1, "%s", path);
	write_file("cgroup.procs", "0");
}

/* Only the task that branches has an equal event in its cgroup. Returns the CPU's scaled count. */
static double beside_cgroups(void)
{
	const int rounds = 200, branches = 100000, others = 3000;
	int there[2], back[2], victim;
	struct reading reading;
	char byte = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		close(there[1]);
		enter_cgroup("/sys/fs/cgroup/straight", AMD_MISSES);
		while (write(back[1], &byte, 1) == 1 && read(there[0], &byte, 1) == 1) {
			long left = others;

			asm volatile("1: .rept 200; nop; .endr; dec %0; jnz 1b" : "+r"(left));
		}
		_exit(0);
	}
	enter_cgroup("/sys/fs/cgroup/branching", AMD_BRANCHES);

	victim = open_on_cpu(raw(AMD_BRANCHES));
	for (int i = 1; i < 10; i++)
		open_on_cpu(raw(INSTRUCTIONS | THRESHOLD(i)));
	for (int i = 0; i < rounds && read(back[0], &byte, 1) == 1; i++) {
		branch(branches);
		if (write(there[1], &byte, 1) != 1)
			err(1, "pipe");
	}

	reading = take_reading(victim);
	return 100.0 * reading.count * reading.enabled / reading.running /
	       (rounds * (branches + others));
}

static const struct {
	const char *name;
	double (*run)(void);
} cases[] = {
	{ "unmoved", unmoved }, { "moved-group", moved_group },
	{ "throttled-page", throttled_page }, { "between-jobs", between_jobs },
	{ "pinned-on-reserved", pinned_on_reserved }, { "beside-cgroups", beside_cgroups },
};

int main(int argc, char **argv)
{
	pin(0);
	write_file("/proc/sys/kernel/nmi_watchdog", "0");

	for (size_t i = 0; argc == 2 && i < ARRAY_SIZE(cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			printf("%.0f\n", cases[i].run());
			return 0;
		}
	}
	errx(2, "usage: shared-neighbours CASE");
}
