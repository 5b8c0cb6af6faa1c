// SPDX-License-Identifier: GPL-2.0
/*
 * Reset a mapped event that samples the kernel so often that no update of its user page gets
 * through without a sample. Prints how many samples that one system call takes, if it returns.
 */
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "open-event.h"

#define DATA_PAGES	256

int main(void)
{
	const struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		/* The way out of an NMI takes some 350 instructions of each period. */
		.sample_period = 500,
		.exclude_user = 1,
	};
	int fd = open_event(attr, -1);
	volatile struct perf_event_mmap_page *page;
	__u64 before;

	page = mmap(NULL, (1 + DATA_PAGES) * 4096, PROT_READ, MAP_SHARED, fd, 0);
	if (page == MAP_FAILED)
		err(1, "mmap");
	before = page->data_head;
	ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	printf("%llu\n", (page->data_head - before) / sizeof(struct perf_event_header));
	return 0;
}
