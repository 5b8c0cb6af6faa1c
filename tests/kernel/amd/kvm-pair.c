// SPDX-License-Identifier: GPL-2.0
/*
 * Have a KVM guest count event 0x05F alone, then with Merge on the next counter, and then alone
 * again. Prints for each step whether the host's counter for it is "single" or a "pair".
 */
#include "kvm-guest.h"

#define COUNTERS	6
#define EVENT_AND_ON	0xf004000ffULL
#define MERGE		EVENT_AND_ON
#define IN_FLIGHT	0x40005f
#define BOTH_LEVELS	0x30000

static const char *on_the_host(void)
{
	int msrs = open("/dev/cpu/0/msr", O_RDONLY);
	uint64_t selects[COUNTERS + 1] = {};

	for (int n = 0; n < COUNTERS; n++) {
		if (pread(msrs, &selects[n], sizeof(*selects), AMD_SELECT(n)) < 0)
			err(1, "cannot read an MSR");
	}
	for (int n = 0; n < COUNTERS; n++) {
		if ((selects[n] & EVENT_AND_ON) == IN_FLIGHT)
			return n % 2 == 0 && (selects[n + 1] & MERGE) == MERGE ? "pair" : "single";
	}
	return "absent";
}

int main(void)
{
	create_guest();
	write_guest_select(2, IN_FLIGHT | BOTH_LEVELS);
	printf("%s ", on_the_host());
	write_guest_select(3, MERGE);
	printf("%s ", on_the_host());
	write_guest_select(3, 0);
	printf("%s\n", on_the_host());
	return 0;
}
