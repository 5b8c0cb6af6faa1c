// SPDX-License-Identifier: GPL-2.0
/*
 * rdpmc-while-rotating READINGS: reset an event and read it by RDPMC, again and again, while the
 * multiplexing timer takes it on and off the PMU. Stops at the first wrong reading.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rdpmc.h"
#include "open-event.h"

/* There are only a few branches between the reset and the reading. */
#define TOO_MANY	1000

static int open_exclusive_branches(void)
{
	struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.exclusive = 1,
		.exclude_kernel = 1,
	};

	return open_event(attr, -1);
}

/* Stock's offset is 2^48 too low after every reset, which is another defect. */
static uint64_t count_within_width(volatile struct perf_event_mmap_page *page)
{
	uint64_t count;

	read_user_page(page, &count);
	return count & ((1ULL << page->pmc_width) - 1);
}

int main(int argc, char **argv)
{
	int fd = open_exclusive_branches(), wrong = 0, readings = 0;
	void *page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);

	if (argc != 2)
		errx(2, "usage: rdpmc-while-rotating READINGS");
	open_exclusive_branches();
	for (int left = atoi(argv[1]); left && !wrong; left--) {
		ioctl(fd, PERF_EVENT_IOC_RESET, 0);
		wrong += count_within_width(page) > TOO_MANY;
		readings++;
	}
	printf("%d wrong of %d\n", wrong, readings);
	return 0;
}
