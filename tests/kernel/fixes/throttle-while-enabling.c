// SPDX-License-Identifier: GPL-2.0
/*
 * throttle-while-enabling SIBLING_CODE: count the groups that leave an AMD counter running after
 * they are closed. For one CPU with no other events, where the first sample throttles.
 *
 * The leader samples the kernel's instructions, and each period moves its NMI on by one.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "open-event.h"

#define INSTRUCTIONS	0xc0
#define PERIODS		300

#define COUNTERS	6
#define SELECT_MSR(n)	(0xc0010200U + 2 * (n))
#define SELECT_ENABLE	0x400000

static int open_member(uint64_t code, uint64_t period, int leader)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.config = code,
		/* Our `pair`, so that the leader is enabled before a sibling that is one. */
		.config1 = leader < 0,
		.sample_period = period,
		.disabled = leader < 0,
	};

	return open_event(attr, leader);
}

static int any_counter_runs(int msrs)
{
	for (int n = 0; n < COUNTERS; n++) {
		uint64_t select;

		if (pread(msrs, &select, sizeof(select), SELECT_MSR(n)) < 0)
			err(1, "cannot read an MSR");
		if (select & SELECT_ENABLE)
			return 1;
	}
	return 0;
}

int main(int argc, char **argv)
{
	int msrs = open("/dev/cpu/0/msr", O_RDONLY), left_on = 0;

	if (argc != 2)
		errx(1, "usage: throttle-while-enabling SIBLING_CODE");

	for (int period = 1; period <= PERIODS; period++) {
		int leader = open_member(INSTRUCTIONS, period, -1);
		int sibling = open_member(strtoull(argv[1], NULL, 16), 0, leader);

		ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
		ioctl(leader, PERF_EVENT_IOC_DISABLE, 0);
		close(sibling);
		close(leader);
		left_on += any_counter_runs(msrs);
	}
	printf("%d of %d\n", left_on, PERIODS);
	return 0;
}
