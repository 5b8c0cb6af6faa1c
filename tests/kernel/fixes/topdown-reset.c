// SPDX-License-Identifier: GPL-2.0
/*
 * topdown-reset SUBJECT PMU VCPU: measure the same work three times, as PAPI does. Print the slots
 * that RDPMC gives for the second time, after a reset, and for the third, with none, in percent
 * of the first.
 */
#include <x86intrin.h>

#include "model-perf.h"

#define SLOTS		0x0400
#define RETIRING	0x8000
#define RDPMC_SLOTS	(BIT(30) | 3)

static uint64_t measure(int slots)
{
	uint64_t count;

	ioctl(slots, PERF_EVENT_IOC_ENABLE, 0);
	straight_loop(100000, NULL);
	count = __rdpmc(RDPMC_SLOTS);
	ioctl(slots, PERF_EVENT_IOC_DISABLE, 0);
	return count;
}

int main(int argc, char **argv)
{
	struct perf_event_attr metric;
	uint64_t first;
	int slots;

	take_core(argc, argv, 0);
	slots = open_event(user_event(SLOTS), -1);
	metric = user_event(RETIRING);
	metric.disabled = 0;
	open_event(metric, slots);
	if (mmap(NULL, 4096, PROT_READ, MAP_SHARED, slots, 0) == MAP_FAILED)
		err(1, "cannot map the event");

	first = measure(slots);
	ioctl(slots, PERF_EVENT_IOC_RESET, 0);
	printf("%lu\n", 100 * measure(slots) / first);
	printf("%lu\n", 100 * measure(slots) / first);
	return 0;
}
