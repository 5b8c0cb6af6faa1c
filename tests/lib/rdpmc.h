/* SPDX-License-Identifier: GPL-2.0 */
/* Reading an event of this thread in user space, by the protocol of linux/perf_event.h. */
#ifndef RDPMC_H
#define RDPMC_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <x86intrin.h>

/* Returns false if the page offers no counter. @count is then the page's offset alone. */
static inline bool read_user_page(volatile struct perf_event_mmap_page *page, uint64_t *count)
{
	uint32_t sequence, index;

	do {
		sequence = page->lock;
		index = page->cap_user_rdpmc ? page->index : 0;
		*count = page->offset;
		if (index) {
			uint32_t unused_bits = 64 - page->pmc_width;

			*count += (int64_t)(__rdpmc(index - 1) << unused_bits) >> unused_bits;
		}
	} while (page->lock != sequence);
	return index;
}

#endif
