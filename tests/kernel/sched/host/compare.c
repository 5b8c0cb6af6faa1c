// SPDX-License-Identifier: GPL-2.0
/* compare stock|patched: what that scheduler does with cases that no guest can show. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "scheduler.h"

#define FIXED(n)	(1ULL << (32 + (n)))
#define ZEN_PAIR	0x15
#define ZEN_SINGLE	0x3f

static const struct scheduler *scheduler;

static void try_group(const char *name, int nr_general, const uint64_t *masks)
{
	int n;

	scheduler->reset(nr_general, false);
	for (n = 0; masks[n]; n++)
		scheduler->define(0, n, masks[n], false);
	printf("%s: %s\n", name, scheduler->add_group(0, 0, n) ? "placed" : "refused");
}

/* Keep trying three pairs beside a single event, and then try another single. */
static void fail_transactions(void)
{
	const int failures = 1000;
	int *pairs = scheduler->pair_count();

	scheduler->reset(6, true);
	for (int i = 0; i < 5; i++)
		scheduler->define(0, i, i < 3 ? ZEN_PAIR : ZEN_SINGLE, i < 3);
	scheduler->add_group(0, 3, 1);

	for (int i = 0; i < failures; i++)
		scheduler->add_group(0, 0, 3);

	if (pairs) {
		printf("pairs lost per failure: %d\n", -*pairs / failures);
		/* Go on at that rate to where the count is about to wrap. */
		*pairs = INT_MIN + 6;
	}
	printf("after many failures: %s\n", scheduler->add_group(0, 4, 1) ? "placed" : "refused");
}

/* Add and delete Golden Cove events at random. Each is new, so it has no counter to go back to. */
static void churn(void)
{
	int adds = 0, adds_with_moves = 0, needless = 0;
	bool running[MAX_EVENTS] = {};
	uint64_t table[64];
	int lines = scheduler->golden_cove_masks(table);

	scheduler->reset(8, false);
	while (adds < 100000) {
		int event = random_below(12), before[MAX_EVENTS];
		uint64_t vacant = table[random_below(lines)];
		bool moved = false;

		if (running[event]) {
			scheduler->delete(0, event);
			running[event] = false;
			continue;
		}

		scheduler->define(0, event, vacant, false);
		for (int i = 0; i < MAX_EVENTS; i++) {
			before[i] = scheduler->counter(0, i);
			if (running[i])
				vacant &= ~(1ULL << before[i]);
		}
		if (!scheduler->add_group(0, event, 1))
			continue;

		for (int i = 0; i < MAX_EVENTS; i++)
			moved |= running[i] && scheduler->counter(0, i) != before[i];
		running[event] = true;
		adds++;
		adds_with_moves += moved;
		needless += moved && vacant;
	}
	printf("of %d adds, moved a running event: %d\n", adds, adds_with_moves);
	printf("although a counter was vacant: %d\n", needless);
}

int main(int argc, char **argv)
{
	scheduler = argc > 1 && !strcmp(argv[1], "stock") ? &stock : &patched;

	try_group("Family 15h", 6, (uint64_t []){ 0x09, 0x07, 0x07, 0x07, 0x3f, 0x3f, 0 });
	try_group("Gracemont with PEBS", 6,
		  (uint64_t []){ 0x3, FIXED(0) | 0x1, FIXED(0) | 0x1, 0 });
	try_group("E-core with ACR", 8,
		  (uint64_t []){ FIXED(0) | 0x3, 0xfc, 0xfc, 0xfc, 0xfc, 0xfc, 0xfc,
				 FIXED(0) | 0xfc, 0 });
	fail_transactions();
	churn();
	return 0;
}
