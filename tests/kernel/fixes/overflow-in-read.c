// SPDX-License-Identifier: GPL-2.0
/*
 * Read an event that samples the kernel, until an overflow has fallen on each instruction of the
 * read. Prints how often the count leapt.
 */
#include "model.h"
#include "open-event.h"

#define PERIOD	2999

int main(void)
{
	const struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = PERIOD,
		.exclude_user = 1,
	};
	int fd = open_event(attr, -1), leaps = 0;
	uint64_t count, last = 0;

	/* Each wait has an overflow in it, and a length that leaves the next somewhere else. */
	for (int i = 0; i < 20000; i++) {
		for (int calls = 30 + random() % 30; calls; calls--)
			getppid();

		/* The harm that the first read does shows in a second, before the next overflow. */
		for (int reads = 0; reads < 2; reads++) {
			if (read(fd, &count, sizeof(count)) != sizeof(count))
				err(1, "read");
		}
		leaps += count - last > BIT(40);
		last = count;
	}
	printf("%d\n", leaps);
	return 0;
}
