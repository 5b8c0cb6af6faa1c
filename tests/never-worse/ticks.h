/* SPDX-License-Identifier: GPL-2.0 */
/* The guest's clock, in nanoseconds. Ticks and rotations come at the multiples of TICK. */
#ifndef TICKS_H
#define TICKS_H

#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SECOND	1000000000L
#define TICK	(SECOND / 250)

static inline int64_t next_tick(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND + (now.tv_nsec / TICK + 1) * TICK;
}

static inline void sleep_until(int64_t time)
{
	const struct timespec end = { time / SECOND, time % SECOND };

	syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

#endif
