/* SPDX-License-Identifier: GPL-2.0-only */
/* A second opinion on the scheduler, by brute force. */
#ifndef _X86_EVENTS_TESTS_ORACLE_H
#define _X86_EVENTS_TESTS_ORACLE_H

#include <linux/prandom.h>

#include <kunit/test.h>

#include "../perf_event.h"

#define ORACLE_MAX_EVENTS	32

#define FIXED(n)		BIT_ULL(INTEL_PMC_IDX_FIXED + (n))

struct oracle_set {
	int			n;
	int			limit;
	struct x86_sched_event	events[ORACLE_MAX_EVENTS];
};

struct oracle;

struct oracle *oracle_create(struct kunit *test);

/* Can @set be placed within its limit? */
bool oracle_fits(struct oracle *oracle, const struct oracle_set *set);

/* Can each event of @set go on its last counter, if there is no limit? */
bool oracle_can_stay(const struct oracle_set *set);

/*
 * Ends the test, with @set in the log, unless a scheduler was right to find that
 * it @fits or not, and @assign is then a placement.
 */
void oracle_judge(struct oracle *oracle, const struct oracle_set *set, bool fits,
		  const int *assign);

/* Logs @set and the seed, and returns the test that is running. */
struct kunit *oracle_log(struct oracle *oracle, const struct oracle_set *set);

#define oracle_reject(oracle, set, why)				\
do {								\
	struct kunit *__test = oracle_log(oracle, set);		\
								\
	KUNIT_FAIL_AND_ABORT(__test, "%s", why);		\
} while (0)

/* Random numbers come from one seed per test, which is logged. */
u32 oracle_random(struct oracle *oracle, u32 bound);

/* Any mask over @nr_general and three fixed counters. With @pairs, now and then a pair. */
struct x86_sched_event oracle_random_event(struct oracle *oracle, int nr_general, bool pairs);

#endif /* _X86_EVENTS_TESTS_ORACLE_H */
