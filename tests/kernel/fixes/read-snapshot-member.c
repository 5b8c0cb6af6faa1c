// SPDX-License-Identifier: GPL-2.0
/*
 * Print what read() gives for 100,000 branches, counted by the running leader of a group with
 * PEBS counters snapshotting. A context switch hides the defect, so other tasks are kept off.
 */
#include <err.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "open-event.h"

static int open_branches(int leader)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.config = 0xc4,
		.exclude_kernel = 1,
	};

	if (leader >= 0) {
		attr.sample_period = 100000000;
		attr.sample_type = PERF_SAMPLE_READ;
		attr.precise_ip = 1;
	}
	return open_event(attr, leader);
}

int main(void)
{
	const struct sched_param real_time = { .sched_priority = 1 };
	int leader = open_branches(-1), left = 100000;
	uint64_t before, after;

	open_branches(leader);
	if (sched_setscheduler(0, SCHED_FIFO, &real_time) ||
	    read(leader, &before, sizeof(before)) < 0)
		err(1, "cannot set the group up");
	asm volatile("1: dec %0; jnz 1b" : "+r"(left));
	if (read(leader, &after, sizeof(after)) < 0)
		err(1, "cannot read");
	printf("%lu\n", after - before);
	return 0;
}
