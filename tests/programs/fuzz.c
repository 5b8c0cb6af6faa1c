// SPDX-License-Identifier: GPL-2.0
/*
 * fuzz SEED OPERATIONS [user]: random operations on the core and northbridge PMUs.
 *
 * It fails on a count that goes down or is impossibly large. Warnings, MSR faults
 * and the model's violations are for "perf-vm --strict" to find. The same seed
 * gives the same operations; when the timers fire is up to the machine.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define ONE_OF(array)		((array)[below(ARRAY_SIZE(array))])

#define NR_SLOTS		24
#define MAPPED_BYTES		(2 * 4096)
#define NOBODY			65534
/* No event counts this much in a nanosecond, on all CPUs together. */
#define MAX_RATE		1000
/* Shorter periods would leave no time for anything but interrupts. */
#define SHORTEST_PERIOD		30000

struct slot {
	int fd;
	struct perf_event_attr attr;
	int pid, cpu;
	bool leads, unjudged;
	uint64_t opened_at, count;
	struct perf_event_mmap_page *page;
};

static struct slot slots[NR_SLOTS];
static uint64_t seed, state;
static long operation, nr_opened, nr_counted;
static int nr_cpus, core_types[2], nr_core_types, northbridge;
static bool privileged;

static uint64_t random_bits(void)
{
	state = state * 6364136223846793005 + 1442695040888963407;
	return state >> 32 | state << 32;
}

static unsigned int below(unsigned int limit)
{
	return (uint32_t)random_bits() * (uint64_t)limit >> 32;
}

static bool one_in(unsigned int n)
{
	return !below(n);
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static int pmu_type(const char *name)
{
	char path[128];
	int type = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", name);
	file = fopen(path, "r");
	if (file) {
		if (fscanf(file, "%d", &type) != 1)
			errx(1, "cannot read %s", path);
		fclose(file);
	}
	return type;
}

static uint64_t random_period(void)
{
	static const uint64_t edges[] = {
		0, 1ULL << 31, (1ULL << 32) - 1, 1ULL << 32, (1ULL << 32) + SHORTEST_PERIOD,
		1ULL << 47, (1ULL << 63) - 1,
	};

	return one_in(6) ? ONE_OF(edges) : SHORTEST_PERIOD + below(200000);
}

/* Mostly the events with a rule of their own. */
static void choose_core_event(struct perf_event_attr *attr)
{
	static const uint64_t intel[] = {
		0x00c0, 0x00c0, 0x003c, 0x00c4, 0x00c4, 0x00c5, 0x0300, 0x01c0, 0x01c0,
		0x81d0, 0x82d0, 0x0148, 0x01cd, 0x0400, 0x8000,
	};
	static const uint64_t amd[] = {
		0xc0, 0x76, 0xc2, 0xc3, 0xff03, 0xff03, 0x0f03, 0xf000000ff, 0x2e, 0x2d, 0x8f, 0xe0,
	};

	attr->type = core_types[below(nr_core_types)];
	if (__builtin_cpu_is("amd")) {
		attr->config = ONE_OF(amd);
		attr->config1 = one_in(8);
	} else {
		attr->config = ONE_OF(intel);
		/* The driver lets 0x0148 have PEBS, and then forgets its counter. */
		attr->precise_ip = one_in(3) && attr->config != 0x0148 ? 1 + below(3) : 0;
		/* Load latency means nothing without PEBS, and has no constraint then. */
		attr->precise_ip += !attr->precise_ip && attr->config == 0x01cd;
		if (one_in(2))
			attr->config2 = one_in(8) ? random_bits() : below(16);
	}
	if (!one_in(3)) {
		attr->freq = one_in(10);
		attr->sample_period = attr->freq ? 100 : random_period();
		attr->sample_type = PERF_SAMPLE_IP;
		if (one_in(4))
			attr->sample_type |= PERF_SAMPLE_READ | PERF_SAMPLE_TID;
	}
	attr->exclude_kernel = !privileged || !one_in(4);
}

static void open_event(struct slot *slot)
{
	struct slot *leader = &slots[below(NR_SLOTS)];
	struct perf_event_attr attr = { .size = sizeof(attr), .disabled = one_in(5) };

	if (slot->fd >= 0)
		return;
	if (leader->fd < 0 || !leader->leads || one_in(6))
		leader = NULL;

	slot->pid = privileged && one_in(4) ? -1 : 0;
	slot->cpu = slot->pid < 0 || one_in(3) ? (int)below(nr_cpus) : -1;
	if (one_in(12)) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_PAGE_FAULTS;
		attr.exclude_kernel = 1;
	} else if (northbridge && privileged && one_in(4)) {
		attr.type = northbridge;
		attr.config = 0x3fe0;
		slot->pid = -1;
		slot->cpu = below(nr_cpus);
	} else {
		choose_core_event(&attr);
	}

	if (leader) {
		slot->pid = leader->pid;
		slot->cpu = leader->cpu;
		attr.inherit = leader->attr.inherit;
		if (attr.type != PERF_TYPE_SOFTWARE && leader->attr.type != PERF_TYPE_SOFTWARE &&
		    attr.type != northbridge && leader->attr.type != northbridge)
			attr.type = leader->attr.type;
	} else {
		attr.inherit = !slot->pid && one_in(4);
		attr.pinned = one_in(12);
		attr.exclusive = one_in(attr.config == 0x01c0 ? 1 + one_in(4) : 30);
	}

	slot->attr = attr;
	slot->leads = !leader;
	slot->opened_at = now();
	slot->count = 0;
	slot->unjudged = false;
	slot->fd = syscall(SYS_perf_event_open, &attr, slot->pid, slot->cpu,
			   leader ? leader->fd : -1, 0);
	nr_opened += slot->fd >= 0;
}

static void unmap_event(struct slot *slot)
{
	if (slot->page)
		munmap(slot->page, MAPPED_BYTES);
	slot->page = NULL;
}

static void close_event(struct slot *slot)
{
	unmap_event(slot);
	close(slot->fd);
	slot->fd = -1;
}

static void map_event(struct slot *slot)
{
	unmap_event(slot);
	slot->page = mmap(NULL, MAPPED_BYTES, PROT_READ, MAP_SHARED, slot->fd, 0);
	if (slot->page == MAP_FAILED)
		slot->page = NULL;
}

static void judge(struct slot *slot, uint64_t count, const char *how)
{
	if (slot->unjudged)
		return;
	if (count < slot->count || count / MAX_RATE > now() - slot->opened_at)
		errx(1, "seed %lu, operation %ld: %s gives %lu after %lu (config %#llx, %#llx)",
		     seed, operation, how, count, slot->count, slot->attr.config,
		     slot->attr.config2);
	nr_counted += count > slot->count;
	slot->count = count;
}

static void read_event(struct slot *slot)
{
	uint64_t count;

	if (read(slot->fd, &count, sizeof(count)) == sizeof(count))
		judge(slot, count, "read()");
}

/* The protocol of linux/perf_event.h, which holds for an event of this thread alone. */
static void read_in_user_space(struct slot *slot)
{
	volatile struct perf_event_mmap_page *page = slot->page;
	uint32_t sequence, index, unused_bits;
	uint64_t count;

	/* A Topdown metric or its slots are not read this way. */
	if (!page || slot->pid || slot->attr.inherit || slot->attr.config == 0x0400 ||
	    slot->attr.config == 0x8000)
		return;
	do {
		sequence = page->lock;
		index = page->index;
		if (!page->cap_user_rdpmc || !index)
			return;
		unused_bits = 64 - page->pmc_width;
		count = page->offset + __rdpmc(index - 1);
	} while (page->lock != sequence);
	/* After a read(), the offset is right only within the counter's width. */
	judge(slot, count << unused_bits >> unused_bits, "RDPMC");
}

static void enable_event(struct slot *slot)
{
	ioctl(slot->fd, PERF_EVENT_IOC_ENABLE, one_in(2) ? PERF_IOC_FLAG_GROUP : 0);
}

static void disable_event(struct slot *slot)
{
	ioctl(slot->fd, PERF_EVENT_IOC_DISABLE, one_in(4) ? PERF_IOC_FLAG_GROUP : 0);
}

static void change_period(struct slot *slot)
{
	uint64_t period = slot->attr.freq ? 50 : random_period();

	ioctl(slot->fd, PERF_EVENT_IOC_PERIOD, &period);
	/* The PEBS records that are waiting get counted with the new period, as in mainline. */
	if (slot->attr.precise_ip)
		slot->unjudged = true;
}

static void work(struct slot *unused)
{
	volatile double sum = 1;

	for (int rounds = below(8000); rounds; rounds--) {
		if (rounds & 4)
			sum = sum * 0.5 + 1;
	}
}

static void fork_child(struct slot *unused)
{
	pid_t child = fork();

	if (!child) {
		work(NULL);
		_exit(0);
	}
	if (child > 0)
		waitpid(child, NULL, 0);
}

static void migrate(struct slot *unused)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(below(nr_cpus), &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void replug_cpu(struct slot *unused)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", below(nr_cpus));
	fd = open(path, O_WRONLY);
	if (fd < 0)
		return;
	if (write(fd, "0", 1) == 1 && write(fd, "1", 1) != 1)
		err(1, "seed %lu, operation %ld: %s", seed, operation, path);
	close(fd);
}

static const struct {
	void (*run)(struct slot *slot);
	unsigned int weight;
} operations[] = {
	{ open_event, 700 }, { close_event, 130 }, { enable_event, 150 }, { disable_event, 90 },
	{ change_period, 90 }, { map_event, 60 }, { read_event, 300 }, { read_in_user_space, 200 },
	{ work, 240 }, { migrate, 32 }, { fork_child, 7 }, { replug_cpu, 1 },
};

static void run_one(void)
{
	unsigned int total = 0, pick, i;

	for (i = 0; i < ARRAY_SIZE(operations); i++)
		total += operations[i].weight;
	for (pick = below(total), i = 0; pick >= operations[i].weight; i++)
		pick -= operations[i].weight;
	operations[i].run(&slots[below(NR_SLOTS)]);
}

int main(int argc, char **argv)
{
	static const char * const core_pmus[] = { "cpu", "cpu_core", "cpu_atom" };
	struct utsname machine;

	uname(&machine);
	if (argc < 3 || strcmp(machine.nodename, "perf-vm"))
		errx(2, "usage, inside perf-vm: fuzz SEED OPERATIONS [user]");
	seed = strtoull(argv[1], NULL, 0);
	state = seed;
	privileged = argc == 3;
	if (!privileged && setuid(NOBODY))
		err(2, "setuid");

	nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	for (unsigned int i = 0; i < ARRAY_SIZE(core_pmus); i++) {
		if (pmu_type(core_pmus[i]))
			core_types[nr_core_types++] = pmu_type(core_pmus[i]);
	}
	northbridge = pmu_type("amd_nb");
	for (int i = 0; i < NR_SLOTS; i++)
		slots[i].fd = -1;

	for (operation = 0; operation < atol(argv[2]); operation++)
		run_one();
	printf("seed %lu: %ld operations, %ld events opened, %ld counts seen to rise\n",
	       seed, operation, nr_opened, nr_counted);
	return 0;
}
