// SPDX-License-Identifier: GPL-2.0
/*
 * absent-counters CONFIG CONFIG1: open five precise events, and print the counters that they
 * take turns on as a mask, or why the first does not open.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "open-event.h"

#define EVENTS	5

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_RAW,
		.sample_period = 1 << 30,
		.precise_ip = 1,
		.wakeup_events = 1,
		.exclude_kernel = 1,
	};
	volatile struct perf_event_mmap_page *pages[EVENTS];
	unsigned int counters = 0, have_run = 0;

	if (argc != 3)
		errx(2, "usage: absent-counters CONFIG CONFIG1");
	attr.config = strtoull(argv[1], NULL, 16);
	attr.config1 = strtoull(argv[2], NULL, 16);

	for (int i = 0; i < EVENTS; i++) {
		int fd = try_event(attr, 0, -1, -1);

		if (fd < 0)
			return puts(strerror(errno)) < 0;
		pages[i] = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
	}

	for (int i = 0; have_run != (1 << EVENTS) - 1; i = (i + 1) % EVENTS) {
		unsigned int index = pages[i]->index;

		if (index) {
			have_run |= 1 << i;
			counters |= 1 << (index - 1);
		}
	}
	printf("%#x\n", counters);
	return 0;
}
