// SPDX-License-Identifier: GPL-2.0
/* Times the two schedulers in turn on the same sets of Golden Cove events. */
#include <err.h>
#include <stdio.h>
#include <time.h>

#include "scheduler.h"

#define NR_GENERAL	8
#define TURNS		60
#define PASSES		20

enum work { ONE_SHOT, INCREMENTAL, ROTATION, STEADY };

static const struct {
	const char *name;
	int nr_events;
} rows[] = {
	[ONE_SHOT]	= { "one-shot", 8 },
	[INCREMENTAL]	= { "incremental", 12 },
	[ROTATION]	= { "rotation", 20 },
	[STEADY]	= { "steady", 8 },
};

/* Draw from the table's lines. Except for the rotation, keep to sets that fit. */
static void draw_set(enum work work, int set)
{
	uint64_t table[64], masks[MAX_EVENTS];
	int lines = stock.golden_cove_masks(table), n = rows[work].nr_events;

	for (int i = 0; i < n; i++) {
		do {
			masks[i] = table[random_below(lines)];
			stock.define(set, i, masks[i], false);
		} while (work != ROTATION && !stock.one_shot(set, i + 1));
	}

	/* Or else the events that fit anywhere would tend to come last. */
	for (int left = n; left; left--) {
		int i = random_below(left);

		stock.define(set, left - 1, masks[i], false);
		patched.define(set, left - 1, masks[i], false);
		masks[i] = masks[left - 1];
	}
}

static double cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Returns the time of one unit of work. */
static double take_turn(const struct scheduler *scheduler, enum work work, long *placed)
{
	int n = rows[work].nr_events;
	double start = cpu_ns();

	for (int pass = 0; pass < PASSES; pass++) {
		for (int set = 0; set < MAX_SETS; set++) {
			if (work == ONE_SHOT)
				*placed += scheduler->one_shot(set, n);
			else if (work == INCREMENTAL)
				*placed += scheduler->sched_in_fresh(set, n);
			else
				*placed += scheduler->sched_in(set, work == ROTATION ? pass : 0, n);
		}
	}
	return (cpu_ns() - start) / (PASSES * MAX_SETS);
}

static void run_row(enum work work)
{
	const struct scheduler *both[] = { &stock, &patched };
	double best[] = { 1e9, 1e9 };
	long placed[2] = {};

	stock.reset(NR_GENERAL, false);
	patched.reset(NR_GENERAL, false);
	for (int set = 0; set < MAX_SETS; set++)
		draw_set(work, set);

	for (int turn = 0; turn < 2 * TURNS; turn++) {
		double ns = take_turn(both[turn % 2], work, &placed[turn % 2]);

		if (ns < best[turn % 2])
			best[turn % 2] = ns;
	}

	if (placed[0] != placed[1])
		errx(1, "%s: stock placed %ld events, patched %ld", rows[work].name,
		     placed[0], placed[1]);
	printf("%-12s %9.1f %11.1f %9.2f\n", rows[work].name, best[0], best[1], best[0] / best[1]);
}

int main(void)
{
	printf("%-12s %9s %11s %9s\n", "case", "stock/ns", "patched/ns", "speed-up");
	for (enum work work = ONE_SHOT; work <= STEADY; work++)
		run_row(work);
	return 0;
}
