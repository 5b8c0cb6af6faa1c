// SPDX-License-Identifier: GPL-2.0
/*
 * later-pinned-group: print what a pinned event counts of a million branches, when the pinned
 * group before it has no room. The PMU has to have four general counters.
 */
#include <stdio.h>
#include <sys/ioctl.h>

#include "model-perf.h"

static int open_pinned_group(int size)
{
	struct perf_event_attr member = {
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.exclude_kernel = 1,
	}, attr = member;
	int leader;

	attr.pinned = 1;
	attr.disabled = 1;
	leader = open_event(attr, -1);
	while (--size)
		open_event(member, leader);
	return leader;
}

int main(void)
{
	int first = open_pinned_group(3), misfit = open_pinned_group(2);
	int last = open_pinned_group(1);
	uint64_t count = 0;

	/* Each of these tries the groups again, in the order that they were opened in. */
	ioctl(first, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(last, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(misfit, PERF_EVENT_IOC_ENABLE, 0);
	empty_loop(1000000, NULL);

	if (read(last, &count, sizeof(count)) == sizeof(count))
		printf("%lu\n", count);
	else
		puts("error state");
	return 0;
}
