// SPDX-License-Identifier: GPL-2.0
/*
 * Two members of a group overflow together, and the first throttles the group each time.
 * Prints how many samples the second takes in all.
 */
#include <sys/ioctl.h>

#include "model.h"
#include "open-event.h"

int main(void)
{
	struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = 10000,
		.exclude_kernel = 1,
		.disabled = 1,
	};
	volatile struct perf_event_mmap_page *page;
	int leader;

	write_file("/proc/sys/kernel/perf_cpu_time_max_percent", "99");
	write_file("/proc/sys/kernel/perf_event_max_sample_rate", "1000");
	write_file("/proc/sys/kernel/perf_cpu_time_max_percent", "0");

	leader = open_event(attr, -1);
	attr.disabled = 0;
	page = mmap(NULL, 9 * 4096, PROT_READ, MAP_SHARED, open_event(attr, leader), 0);
	if (page == MAP_FAILED)
		err(1, "mmap");

	keep_other_tasks_off();
	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	empty_loop(5000000, NULL);
	printf("%llu\n", page->data_head / sizeof(struct perf_event_header));
	return 0;
}
