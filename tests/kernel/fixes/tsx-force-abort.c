// SPDX-License-Identifier: GPL-2.0
/*
 * Throttle a sampler on counter 3 again and again. Prints how often the kernel clears
 * TSX_FORCE_ABORT while that event has the counter, and how often once it is closed.
 * The last number is for a new event beside one that others have left behind on counter 3.
 */
#include <stdio.h>
#include <sys/ioctl.h>

#include "model.h"
#include "open-event.h"

#define BRANCHES	0xc4

static int watch_for_clearing(void)
{
	FILE *file = fopen("/sys/kernel/tracing/events/msr/write_msr/id", "r");
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT };
	int fd;

	if (!file || fscanf(file, "%llu", &attr.config) != 1)
		err(1, "the msr:write_msr tracepoint");
	fd = open_event_on(attr, -1, 0, -1);
	if (ioctl(fd, PERF_EVENT_IOC_SET_FILTER, "msr == 0x10f && val == 0"))
		err(1, "the filter");
	return fd;
}

static uint64_t take_count(int fd)
{
	uint64_t count;

	if (read(fd, &count, sizeof(count)) != sizeof(count) || ioctl(fd, PERF_EVENT_IOC_RESET, 0))
		err(1, "cannot read the tracepoint");
	return count;
}

int main(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_RAW, .config = BRANCHES, .pinned = 1 };
	int below[3], sampler, clearings = watch_for_clearing();

	for (int counter = 0; counter < 3; counter++)
		below[counter] = open_event_on(unshared(attr), -1, 0, -1);
	attr.sample_period = 1000;
	sampler = open_event_on(attr, -1, 0, -1);

	/* Each of these switches the PMU off and on, which is when the kernel decides. */
	for (int round = 0; round < 200; round++) {
		empty_loop(100000, NULL);
		close(open_event_on((struct perf_event_attr){}, -1, 0, -1));
	}
	printf("%lu ", take_count(clearings));
	close(sampler);
	printf("%lu ", take_count(clearings));

	attr.sample_period = 0;
	open_event_on(unshared(attr), -1, 0, -1);
	for (int counter = 0; counter < 3; counter++)
		close(below[counter]);
	open_event_on(unshared(attr), -1, 0, -1);
	printf("%lu\n", take_count(clearings));
	return 0;
}
