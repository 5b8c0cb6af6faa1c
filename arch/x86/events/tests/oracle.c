// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tries every counter for every event. It spells the rules out for itself, and
 * uses nothing of sched.h but the names of the spans.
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

/* An answer, valid for one set, to how the events from @next on fare. */
struct memo {
	u64	blocked;
	u32	query;
	int	next;
	int	moves;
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
static bool put(struct board *board, const struct oracle_event *event, int counter, int limit)
{
	u64 needs = 1ULL << counter;

	if (!(event->starts & needs))
		return false;

	if (counter < 32)
		board->nr_general++;

	if (event->span == X86_SPAN_PAIR) {
		if (counter + 1 >= 32)
			return false;
		needs |= 1ULL << (counter + 1);
		board->nr_general++;
	} else if (event->span == X86_SPAN_ALL) {
		if (counter >= 32)
			return false;
		needs = 0xffffffff;
	}

	if ((board->blocked & needs) || board->nr_general > limit)
		return false;

	board->blocked |= needs;
	return true;
}

static int explore(struct oracle *oracle, const struct oracle_set *set, int next,
		   struct board board)
{
	struct memo *memo = &oracle->memo[hash_64(board.blocked, MEMO_BITS)];
	const struct oracle_event *event = &set->events[next];
	int fewest = ORACLE_NO_FIT;

	if (next == set->n)
		return 0;
	if (memo->query == oracle->query && memo->next == next && memo->blocked == board.blocked)
		return memo->moves;

	for (u64 left = event->starts & ~board.blocked; left && fewest; left &= left - 1) {
		int counter = __ffs64(left), moves;
		struct board after = board;

		if (!put(&after, event, counter, set->limit))
			continue;

		moves = explore(oracle, set, next + 1, after);
		if (moves != ORACLE_NO_FIT)
			fewest = min(fewest, moves + (event->running && counter != event->home));
	}

	*memo = (struct memo){ board.blocked, oracle->query, next, fewest };
	return fewest;
}

int oracle_fewest_moves(struct oracle *oracle, const struct oracle_set *set)
{
	oracle->query++;
	return explore(oracle, set, 0, (struct board){});
}

struct kunit *oracle_log(struct oracle *oracle, const struct oracle_set *set)
{
	for (int i = 0; i < set->n; i++) {
		const struct oracle_event *event = &set->events[i];

		kunit_err(oracle->test, "event %d: starts %#llx, span %d, running on %d\n", i,
			  event->starts, event->span, event->running ? event->home : -1);
	}
	kunit_err(oracle->test, "limit %d, oracle.seed=%u\n", set->limit, seed);
	return oracle->test;
}

void oracle_judge(struct oracle *oracle, const struct oracle_set *set, bool fits,
		  const int *assign)
{
	int fewest = oracle_fewest_moves(oracle, set), moves = 0;
	struct board board = {};

	if (fits && fewest == ORACLE_NO_FIT)
		oracle_reject(oracle, set, "placed, but cannot fit");
	if (!fits && fewest != ORACLE_NO_FIT)
		oracle_reject(oracle, set, "refused, but fits");
	if (!fits)
		return;

	for (int i = 0; i < set->n; i++) {
		const struct oracle_event *event = &set->events[i];

		if (assign[i] < 0 || assign[i] >= 64 || !put(&board, event, assign[i], set->limit))
			oracle_reject(oracle, set, "the placement breaks a rule");
		moves += event->running && assign[i] != event->home;
	}

	if (moves != fewest)
		oracle_reject(oracle, set, "more events move than have to");
}

u32 oracle_random(struct oracle *oracle, u32 bound)
{
	if (!oracle->query) {
		kunit_info(oracle->test, "oracle.seed=%u\n", seed);
		oracle->query++;
	}

	return reciprocal_scale(prandom_u32_state(&oracle->random), bound);
}

struct oracle_event oracle_random_event(struct oracle *oracle, int nr_general, bool wide)
{
	struct oracle_event event = { .starts = oracle_random(oracle, 1 << nr_general) };

	/* Sparse masks make for long chains. */
	if (oracle_random(oracle, 2))
		event.starts &= oracle_random(oracle, 1 << nr_general);
	if (oracle_random(oracle, 32))
		event.starts |= BIT_ULL(oracle_random(oracle, nr_general));
	while (!oracle_random(oracle, 3))
		event.starts |= FIXED(oracle_random(oracle, 3));

	if (wide && !oracle_random(oracle, 4))
		event.span = oracle_random(oracle, 5) ? X86_SPAN_PAIR : X86_SPAN_ALL;

	return event;
}
