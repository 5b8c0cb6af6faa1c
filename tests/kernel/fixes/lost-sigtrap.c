// SPDX-License-Identifier: GPL-2.0
/*
 * lost-sigtrap ROUNDS: two threads on one CPU share a breakpoint that sends SIGTRAP. One hits
 * it all the time. The other preempts that one at every point in turn, and hits it once.
 * Print whether the second has lost a signal.
 */
#include <linux/hw_breakpoint.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "open-event.h"

/* Long enough for the other thread to take two signals, in an emulated guest. */
#define SLEEP_NS	100000
#define INSTRUCTION_NS	8

static int watched;
static __thread int signals;

static void count_signal(int signal)
{
	__atomic_add_fetch(&signals, 1, __ATOMIC_RELAXED);
}

static void hit_breakpoint(void)
{
	__atomic_add_fetch(&watched, 1, __ATOMIC_SEQ_CST);
}

static void *hit_for_ever(void *unused)
{
	for (;;)
		hit_breakpoint();
	return NULL;
}

int main(int argc, char **argv)
{
	const struct sched_param above_other = { .sched_priority = 1 };
	int rounds = argc == 2 ? atoi(argv[1]) : 0;
	pthread_t other;

	if (rounds <= 0)
		errx(2, "usage: lost-sigtrap ROUNDS");
	signal(SIGTRAP, count_signal);
	open_event((struct perf_event_attr){
		.type		= PERF_TYPE_BREAKPOINT,
		.bp_addr	= (unsigned long)&watched,
		.bp_type	= HW_BREAKPOINT_W,
		.bp_len		= sizeof(watched),
		.sample_period	= 1,
		.inherit	= 1,
		.inherit_thread	= 1,
		.remove_on_exec	= 1,
		.sigtrap	= 1,
		.exclude_kernel	= 1,
	}, -1);

	if (pthread_create(&other, NULL, hit_for_ever, NULL) ||
	    sched_setscheduler(0, SCHED_FIFO, &above_other))
		errx(1, "cannot start the threads");

	for (int i = 0; i < rounds; i++) {
		nanosleep(&(struct timespec){ .tv_nsec = SLEEP_NS + i * INSTRUCTION_NS % SLEEP_NS },
			  NULL);
		hit_breakpoint();
		if (__atomic_load_n(&signals, __ATOMIC_RELAXED) <= i) {
			printf("lost in round %d\n", i);
			return 0;
		}
	}
	puts("none lost");
	return 0;
}
