/* SPDX-License-Identifier: GPL-2.0 */
/* One kernel's scheduler, built for this machine. scheduler.c is compiled once for each. */
#include <stdbool.h>
#include <stdint.h>

#define MAX_SETS	256
#define MAX_EVENTS	20

struct scheduler {
	/* The masks of Golden Cove's table, without the topdown metrics. Returns how many. */
	int (*golden_cove_masks)(uint64_t *masks);
	/* Empties the PMU. */
	void (*reset)(int nr_general, bool pairs);
	/* Switches the HT workaround on, with a corrupting event on the core or without. */
	void (*work_around_ht)(bool limited);
	/* Makes an event that has never run. */
	void (*define)(int set, int event, uint64_t mask, bool pair);
	/* Gives an event that is off the PMU another constraint. */
	void (*constrain)(int set, int event, uint64_t mask);

	/* One transaction, and if it succeeds the programming of the counters. */
	bool (*add_group)(int set, int first, int n);
	void (*delete)(int set, int event);
	int (*counter)(int set, int event);
	/* The driver's own count of pairs, if it keeps one. */
	int *(*pair_count)(void);

	/* What the benchmark times. Each returns the number of events that it placed. */
	int (*one_shot)(int set, int n);
	int (*sched_in_fresh)(int set, int n);
	int (*sched_in)(int set, int first, int n);
};

extern const struct scheduler stock, patched;

static inline unsigned int random_below(unsigned int bound)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return (state >> 33) % bound;
}
