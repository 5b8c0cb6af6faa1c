/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ways in which a task spreads its work over time. Each goes on until the task is killed.
 * They wake at absolute times, so that a slower kernel does not shift the later ones.
 */
#ifndef HABITS_H
#define HABITS_H

#include <sys/syscall.h>
#include <sys/wait.h>

#include "../fuzz/fuzz-random.h"
#include "known-work.h"
#include "ticks.h"

/* The length of a scenario */
#define TICKS	120

typedef void habit_t(int64_t start, uint64_t *turns);

static void busy(int64_t start, uint64_t *turns)
{
	known_work(UINT64_MAX, turns);
}

/* It works for about a tenth of the time. */
static void asleep(int64_t start, uint64_t *turns)
{
	for (int64_t time = start; ; sleep_until(time)) {
		known_work(300, turns);
		time += TICK / 4 + below(TICK / 2);
	}
}

static void late(int64_t start, uint64_t *turns)
{
	sleep_until(start + TICKS / 4 * TICK);
	busy(start, turns);
}

/* Its children do the work. The C library's fork() would add much to their counts. */
static void forking(int64_t start, uint64_t *turns)
{
	for (int64_t time = start; ; sleep_until(time)) {
		pid_t child = syscall(SYS_fork);

		if (child < 0)
			err(1, "fork");
		if (!child) {
			known_work(2000, turns);
			_exit(0);
		}
		wait(NULL);
		time += 3 * TICK + below(TICK);
	}
}

/* It wakes at each tick, which is also when the groups rotate. */
static void ticking(int64_t start, uint64_t *turns)
{
	for (int64_t time = next_tick(); ; time += TICK) {
		sleep_until(time);
		known_work(1000, turns);
	}
}

static inline habit_t *find_habit(const char *name)
{
	static const struct {
		const char *name;
		habit_t *run;
	} habits[] = {
		{ "busy", busy }, { "asleep", asleep }, { "late", late },
		{ "forking", forking }, { "ticking", ticking },
	};

	for (size_t i = 0; i < ARRAY_SIZE(habits); i++) {
		if (!strcmp(name, habits[i].name))
			return habits[i].run;
	}
	errx(2, "no habit is named '%s'", name);
}

#endif
