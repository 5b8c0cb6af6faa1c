// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tries every counter for every event. It spells the rules out for itself, and
 * uses nothing of sched.h but the description of an event.
 */

#include <linux/hash.h>
#include <linux/module.h>

#include "oracle.h"

#define MEMO_BITS	13

static unsigned int seed = 1;
module_param(seed, uint, 0644);
MODULE_PARM_DESC(seed, "Seed of the random cases in the x86_pmu_* suites");

/* The PMU after the first few events of a set have been placed. */
struct board {
	u64	blocked;
	int	nr_general;
};

/* For one set: the events from @next on do not fit on what @blocked leaves. */
struct memo {
	u64	blocked;
	u32	query;
	int	next;
};

struct oracle {
	struct kunit		*test;
	struct rnd_state	random;
	u32			query;
	struct memo		memo[1 << MEMO_BITS];
};

struct oracle *oracle_create(struct kunit *test)
{
	struct oracle *oracle = kunit_kzalloc(test, sizeof(*oracle), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, oracle);
	oracle->test = test;
	prandom_seed_state(&oracle->random, seed);
	return oracle;
}

/* Put @event on @counter, if the rules allow it. */
static bool put(struct board *board, const struct x86_sched_event *event, int counter, int limit)
{
	u64 needs;

	if (counter < 0 || counter >= 64 || !(event->counters >> counter & 1))
		return false;

	needs = 1ULL << counter;
	if (counter < 32)
		board->nr_general++;
	if (event->pair) {
		needs |= 1ULL << (counter + 1);
		board->nr_general++;
	}

	if ((board->blocked & needs) || board->nr_general > limit)
		return false;

	board->blocked |= needs;
	return true;
}

static bool explore(struct oracle *oracle, const struct oracle_set *set, int next,
		    struct board board)
{
	struct memo *memo = &oracle->memo[hash_64(board.blocked, MEMO_BITS)];
	const struct x86_sched_event *event = &set->events[next];

	if (next == set->n)
		return true;
	if (memo->query == oracle->query && memo->next == next && memo->blocked == board.blocked)
		return false;

	for (u64 left = event->counters & ~board.blocked; left; left &= left - 1) {
		struct board after = board;

		if (put(&after, event, __ffs64(left), set->limit) &&
		    explore(oracle, set, next + 1, after))
			return true;
	}

	*memo = (struct memo){ board.blocked, oracle->query, next };
	return false;
}

bool oracle_fits(struct oracle *oracle, const struct oracle_set *set)
{
	oracle->query++;
	return explore(oracle, set, 0, (struct board){});
}

bool oracle_can_stay(const struct oracle_set *set)
{
	struct board board = {};

	for (int i = 0; i < set->n; i++) {
		if (!put(&board, &set->events[i], set->events[i].last, INT_MAX))
			return false;
	}
	return true;
}

struct kunit *oracle_log(struct oracle *oracle, const struct oracle_set *set)
{
	for (int i = 0; i < set->n; i++) {
		const struct x86_sched_event *event = &set->events[i];

		kunit_err(oracle->test, "event %d: counters %#llx, pair %d, last on %d\n", i,
			  event->counters, event->pair, event->last);
	}
	kunit_err(oracle->test, "limit %d, oracle.seed=%u\n", set->limit, seed);
	return oracle->test;
}

void oracle_judge(struct oracle *oracle, const struct oracle_set *set, bool fits,
		  const int *assign)
{
	bool can_stay = oracle_can_stay(set);
	struct board board = {};

	if (fits != (can_stay || oracle_fits(oracle, set)))
		oracle_reject(oracle, set, fits ? "placed, but cannot fit" : "refused, but fits");

	for (int i = 0; fits && i < set->n; i++) {
		if (can_stay && assign[i] != set->events[i].last)
			oracle_reject(oracle, set, "an event moves, though all can stay");
		if (!can_stay && !put(&board, &set->events[i], assign[i], set->limit))
			oracle_reject(oracle, set, "the placement breaks a rule");
	}
}

u32 oracle_random(struct oracle *oracle, u32 bound)
{
	if (!oracle->query) {
		kunit_info(oracle->test, "oracle.seed=%u\n", seed);
		oracle->query++;
	}

	return reciprocal_scale(prandom_u32_state(&oracle->random), bound);
}

struct x86_sched_event oracle_random_event(struct oracle *oracle, int nr_general, bool pairs)
{
	struct x86_sched_event event = {
		.counters	= oracle_random(oracle, 1 << nr_general),
		.last		= -1,
		.pair		= pairs && !oracle_random(oracle, 4),
	};

	/* Sparse masks make for long chains. */
	if (oracle_random(oracle, 2))
		event.counters &= oracle_random(oracle, 1 << nr_general);
	if (oracle_random(oracle, 32))
		event.counters |= BIT_ULL(oracle_random(oracle, nr_general));
	while (!event.pair && !oracle_random(oracle, 3))
		event.counters |= FIXED(oracle_random(oracle, 3));

	return event;
}
