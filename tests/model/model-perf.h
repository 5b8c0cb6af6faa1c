/* SPDX-License-Identifier: GPL-2.0 */
/* For tests of the PMU model that go through the kernel's driver. */
#ifndef MODEL_PERF_H
#define MODEL_PERF_H

#include <sys/ioctl.h>

#include "model.h"
#include "open-event.h"

/* Raw event codes, from the vendors' event lists. 0: the CPU has none. */
struct core {
	const char *name, *pmu;
	int cpu;
	uint64_t insns, cycles, branches, conditional, mispredicts, loads, stores, l1_misses;
	/* Where the branches include interrupts and exceptions: those and the far branches */
	uint64_t far;
};

#define INTEL_CODES .insns = 0xc0, .cycles = 0x3c, .branches = 0xc4, .mispredicts = 0xc5, \
	.loads = 0x81d0, .stores = 0x82d0
#define AMD_CODES .insns = 0xc0, .cycles = 0x76, .branches = 0xc2, .mispredicts = 0xc3, \
	.loads = 0x0529, .stores = 0x0629, .far = 0xc6
#define AMD_RETURNS 0xc8

static const struct core cores[] = {
	{ "sandybridge", "cpu", 1, INTEL_CODES, .conditional = 0x01c4, .l1_misses = 0x0151 },
	{ "ivybridge", "cpu", 1, INTEL_CODES, .conditional = 0x01c4, .l1_misses = 0x0151 },
	{ "pantherlake P", "cpu_core", 0, INTEL_CODES, .conditional = 0x07c4, .l1_misses = 0x08d1 },
	{ "pantherlake E", "cpu_atom", 1, INTEL_CODES, .conditional = 0x07c4, .l1_misses = 0x40d1 },
	{ "bulldozer", "cpu", 1, AMD_CODES, .l1_misses = 0x0141 },
	{ "zen2", "cpu", 1, AMD_CODES, .conditional = 0xd1, .l1_misses = 0xc860 },
};

static const struct core *core;
static int pmu_type;

/* Run the test on each core type of the CPU that the command line names. */
static inline void test_each_core(int argc, char **argv, void (*test)(void))
{
	for (int i = 0; argc > 1 && i < ARRAY_SIZE(cores); i++) {
		char path[80];
		FILE *file;

		core = &cores[i];
		if (strncmp(core->name, argv[1], strlen(argv[1])))
			continue;
		snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", core->pmu);
		file = fopen(path, "r");
		if (!file || fscanf(file, "%d", &pmu_type) != 1)
			err(1, "%s", path);
		fclose(file);
		subject = core->name;
		pin(core->cpu);
		test();
	}
	if (!pmu_type)
		errx(1, "usage: %s CPU", argv[0]);
}

static inline struct perf_event_attr user_event(uint64_t code)
{
	return (struct perf_event_attr) {
		.type = pmu_type,
		.config = code,
		.disabled = 1,
		.exclude_kernel = 1,
	};
}

static __attribute__((noinline))
uint64_t run_event(int fd, loop_t *loop, uint64_t turns, void *memory)
{
	uint64_t count;

	ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	loop(turns, memory);
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "cannot read an event");
	return count;
}

/* What so many turns add. The code around the loop cancels out between two runs. */
static inline int64_t count_turns(struct perf_event_attr attr, loop_t *loop, uint64_t turns,
				  void *memory)
{
	int fd = open_event(attr, -1);
	uint64_t base, more;

	run_event(fd, loop, 1, memory);
	base = run_event(fd, loop, 1, memory);
	more = run_event(fd, loop, 1 + turns, memory);
	close(fd);
	return more - base;
}

#endif
