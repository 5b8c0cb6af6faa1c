/* SPDX-License-Identifier: GPL-2.0 */
/* perf_event_open() for the test programs. */
#ifndef OPEN_EVENT_H
#define OPEN_EVENT_H

#include <err.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TIME_ON_PMU_BIT	40

/* The host's header has no name for attr.time_on_pmu. The flags follow read_format. */
static inline void set_time_on_pmu(struct perf_event_attr *attr)
{
	char *flags = (char *)attr + offsetof(struct perf_event_attr, read_format) + sizeof(__u64);

	flags[TIME_ON_PMU_BIT / 8] |= 1 << TIME_ON_PMU_BIT % 8;
}

/* For events that have to compete: one that samples shares no counter, and this never overflows. */
static inline struct perf_event_attr unshared(struct perf_event_attr attr)
{
	attr.sample_period = attr.sample_period ?: 1ULL << 46;
	return attr;
}

/* Returns -1 and sets errno if the kernel refuses the event. */
static inline int try_event(struct perf_event_attr attr, pid_t pid, int cpu, int leader)
{
	attr.size = sizeof(attr);
	return syscall(SYS_perf_event_open, &attr, pid, cpu, leader, 0);
}

/* The same for the tasks of a cgroup, whose folder is open as @cgroup */
static inline int try_cgroup_event(struct perf_event_attr attr, int cgroup, int cpu, int leader)
{
	attr.size = sizeof(attr);
	return syscall(SYS_perf_event_open, &attr, cgroup, cpu, leader, PERF_FLAG_PID_CGROUP);
}

/* A refusal ends the program. */
static inline int open_event_on(struct perf_event_attr attr, pid_t pid, int cpu, int leader)
{
	int fd = try_event(attr, pid, cpu, leader);

	if (fd < 0)
		err(1, "cannot open event %#llx of type %u", attr.config, attr.type);
	return fd;
}

/* An event of the calling thread, on any CPU. @leader is -1 for a new group. */
static inline int open_event(struct perf_event_attr attr, int leader)
{
	return open_event_on(attr, 0, -1, leader);
}

#endif
