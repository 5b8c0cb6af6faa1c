// SPDX-License-Identifier: GPL-2.0-only
/* The matcher in sched.c, one set at a time. */

#include "hooks.h"
#include "oracle.h"

#define ONE(mask)	{ .starts = (mask) }
#define PAIR(mask)	{ .starts = (mask), .span = X86_SPAN_PAIR }
#define ALL(mask)	{ .starts = (mask), .span = X86_SPAN_ALL }

#define NO_LIMIT	X86_SCHED_NO_LIMIT
#define UNTOUCHED	(-7)

struct bench {
	struct oracle		*oracle;
	struct oracle_set	set;
	struct oracle_set	subset;
	struct event_constraint	constraint[X86_PMC_IDX_MAX];
	struct event_constraint	*constraints[X86_PMC_IDX_MAX];
	struct perf_event	*events[X86_PMC_IDX_MAX];
	int			assign[X86_PMC_IDX_MAX];
	struct x86_sched_clash	clash;

	/* The different constraints that a PMU has. */
	struct oracle_event	kinds[ORACLE_MAX_EVENTS];
	int			nr_kinds;
	int			nr_sets;
};

static int bench_init(struct kunit *test)
{
	struct bench *b = kunit_kzalloc(test, sizeof(*b), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, b);
	b->oracle = oracle_create(test);
	b->set.limit = NO_LIMIT;
	for (int i = 0; i < X86_PMC_IDX_MAX; i++) {
		b->constraints[i] = &b->constraint[i];
		b->events[i] = kunit_kzalloc(test, sizeof(*b->events[i]), GFP_KERNEL);
		KUNIT_ASSERT_NOT_NULL(test, b->events[i]);
		b->events[i]->hw.idx = -1;
	}
	test->priv = b;
	return 0;
}

static void load(struct bench *b, const struct oracle_set *set)
{
	for (int i = 0; i < set->n; i++) {
		b->constraint[i].idxmsk64 = set->events[i].starts;
		b->constraint[i].span = set->events[i].span;
		b->assign[i] = UNTOUCHED;
	}
}

static bool assign_and_judge(struct bench *b, const struct oracle_set *set)
{
	bool fits;

	load(b, set);
	fits = !perf_assign_events(b->constraints, set->n, set->limit, b->assign);
	oracle_judge(b->oracle, set, fits, b->assign);
	return fits;
}

static void judge_clash(struct bench *b)
{
	u64 counters = 0;

	b->subset.n = 0;
	b->subset.limit = b->set.limit;
	for (int i = 0; i < b->set.n; i++) {
		const struct oracle_event *event = &b->set.events[i];

		if (b->assign[i] != UNTOUCHED)
			oracle_reject(b->oracle, &b->set, "a refusal changed the assignment");
		if (!(b->clash.events & BIT_ULL(i)))
			continue;

		b->subset.events[b->subset.n++] = *event;
		counters |= event->starts;
		if (event->span == X86_SPAN_PAIR)
			counters |= event->starts << 1;
	}

	if (oracle_fewest_moves(b->oracle, &b->subset) != ORACLE_NO_FIT)
		oracle_reject(b->oracle, &b->set, "the events said to clash fit together");
	if (b->clash.counters != counters)
		oracle_reject(b->oracle, &b->set, "the clash names the wrong counters");
}

static bool solve_and_judge(struct bench *b)
{
	struct x86_sched_request req = {
		.constraints	= b->constraints,
		.events		= b->events,
		.nr_events	= b->set.n,
		.limit		= b->set.limit,
	};
	struct x86_sched_usage usage = {};
	bool fits;

	load(b, &b->set);
	for (; req.nr_running < b->set.n && b->set.events[req.nr_running].running; req.nr_running++)
		b->events[req.nr_running]->hw.idx = b->set.events[req.nr_running].home;

	fits = x86_sched_solve(&req, b->assign, &usage, &b->clash);
	oracle_judge(b->oracle, &b->set, fits, b->assign);
	if (!fits)
		judge_clash(b);
	return fits;
}

/* Judge @b->set in a random order. */
static bool judge_shuffled(struct bench *b)
{
	b->subset = b->set;
	for (int i = b->set.n - 1; i > 0; i--) {
		int j = oracle_random(b->oracle, i + 1);

		swap(b->subset.events[i], b->subset.events[j]);
	}

	return assign_and_judge(b, &b->subset);
}

static const struct known_set {
	const char		*name;
	int			limit;
	struct oracle_event	events[9];
	/* Both 0 if the set fits. */
	u64			clashing;
	u64			contested;
} known_sets[] = {
	{ "Fam15h, backtracking", 6,
	  { ONE(0x09), ONE(0x07), ONE(0x07), ONE(0x07), ONE(0x3f), ONE(0x3f) } },
	{ "Gracemont with PEBS", 6,
	  { ONE(0x3), ONE(FIXED(0) | 0x1), ONE(FIXED(0) | 0x1) } },
	{ "E-core with ACR", 8,
	  { ONE(FIXED(0) | 0x3), ONE(0xfc), ONE(0xfc), ONE(0xfc), ONE(0xfc), ONE(0xfc), ONE(0xfc),
	    ONE(FIXED(0) | 0xfc) } },
	{ "topdown, BTS and VLBR take no general counter", 0,
	  { ONE(INTEL_PMC_MSK_FIXED_SLOTS), ONE(BIT_ULL(INTEL_PMC_IDX_TD_RETIRING)),
	    ONE(BIT_ULL(INTEL_PMC_IDX_TD_MEM_BOUND)), ONE(BIT_ULL(INTEL_PMC_IDX_FIXED_BTS)),
	    ONE(BIT_ULL(INTEL_PMC_IDX_FIXED_VLBR)) } },
	{ "the limit is met by way of a fixed counter", 1,
	  { ONE(FIXED(0) | FIXED(1) | 0x1), ONE(FIXED(0) | 0x2), ONE(0x4) } },
	{ "two pairs around two singles", 6,
	  { ONE(0x3f), PAIR(0x15), ONE(0x3f), PAIR(0x15) } },
	{ "all general counters, under a limit", 1,
	  { ONE(FIXED(1) | 0xf), ALL(0x2), ONE(FIXED(0) | 0xf) } },
	{ "three for two counters", NO_LIMIT,
	  { ONE(0xf0), ONE(0x3), ONE(FIXED(0) | 0xff), ONE(0x1), ONE(0x3) }, 0x1a, 0x3 },
	{ "over the limit", 2,
	  { ONE(0x3), ONE(FIXED(2)), ONE(0x3), ONE(0xc) }, 0xd, 0xf },
	{ "three pairs and a single", NO_LIMIT,
	  { PAIR(0x15), PAIR(0x15), ONE(0x3f), PAIR(0x15) }, 0xf, 0x3f },
	{ "a pair does not reach into the fixed counters", NO_LIMIT,
	  { PAIR(BIT_ULL(31)) }, 0x1, 0x3ULL << 31 },
	{ "all general counters and one more", NO_LIMIT,
	  { ALL(0x2), ONE(FIXED(1) | 0xf), ONE(0x8) }, 0x5, 0xa },
	{ "all general counters, twice", NO_LIMIT,
	  { ALL(0x2), ALL(0x4) }, 0x3, 0x6 },
	{ "a clash that a wide event has no part in", NO_LIMIT,
	  { ALL(0x2), ONE(FIXED(2)), ONE(FIXED(2)) }, 0x6, FIXED(2) },
};

KUNIT_ARRAY_PARAM_DESC(known_set, known_sets, name);

static void known_set_test(struct kunit *test)
{
	const struct known_set *known = test->param_value;
	struct bench *b = test->priv;

	b->set.limit = known->limit;
	for (; known->events[b->set.n].starts; b->set.n++)
		b->set.events[b->set.n] = known->events[b->set.n];

	KUNIT_EXPECT_EQ(test, solve_and_judge(b), !known->clashing);
	KUNIT_EXPECT_EQ(test, b->clash.events, known->clashing);
	KUNIT_EXPECT_EQ(test, b->clash.counters, known->contested);
	KUNIT_EXPECT_EQ(test, perf_assign_events(b->constraints, b->set.n, known->limit, NULL),
			known->clashing ? -EINVAL : 0);

	for (int i = 0; i < 50; i++)
		judge_shuffled(b);
}

static void order_of_preference_test(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, x86_sched_choose(FIXED(1) | 0xf, -1), INTEL_PMC_IDX_FIXED + 1);
	KUNIT_EXPECT_EQ(test, x86_sched_choose(FIXED(1) | 0xf, 2), INTEL_PMC_IDX_FIXED + 1);
	KUNIT_EXPECT_EQ(test, x86_sched_choose(0xe, 2), 2);
	KUNIT_EXPECT_EQ(test, x86_sched_choose(0xe, 0), 1);
	KUNIT_EXPECT_EQ(test, x86_sched_choose(0xe, -1), 1);
}

/* The last event pushes each of the 63 that are running to its second choice. */
static void longest_chain_test(struct kunit *test)
{
	struct bench *b = test->priv;
	struct x86_sched_request req = {
		.constraints	= b->constraints,
		.events		= b->events,
		.nr_events	= X86_PMC_IDX_MAX,
		.nr_running	= X86_PMC_IDX_MAX - 1,
		.limit		= NO_LIMIT,
	};
	struct x86_sched_usage usage = {};

	for (int i = 0; i < req.nr_running; i++) {
		b->constraint[i].idxmsk64 = 3ULL << i;
		b->events[i]->hw.idx = i;
	}
	b->constraint[req.nr_running].idxmsk64 = 1;

	KUNIT_ASSERT_TRUE(test, x86_sched_solve(&req, b->assign, &usage, &b->clash));
	for (int i = 0; i < req.nr_events; i++)
		KUNIT_EXPECT_EQ(test, b->assign[i], (i + 1) % X86_PMC_IDX_MAX);
	KUNIT_EXPECT_EQ(test, usage.occupied, U64_MAX);

	b->constraint[req.nr_running - 1].idxmsk64 = BIT_ULL(req.nr_running - 1);
	KUNIT_EXPECT_FALSE(test, x86_sched_solve(&req, b->assign, &usage, &b->clash));
	KUNIT_EXPECT_EQ(test, b->clash.events, U64_MAX);
}

static void add_kind(struct kunit *test, u64 starts, enum x86_span span)
{
	struct bench *b = test->priv;

	for (int i = 0; i < b->nr_kinds; i++) {
		if (b->kinds[i].starts == starts && b->kinds[i].span == span)
			return;
	}

	KUNIT_ASSERT_LT(test, b->nr_kinds, ARRAY_SIZE(b->kinds));
	b->kinds[b->nr_kinds++] = (struct oracle_event){ .starts = starts, .span = span };
}

/*
 * Extend @b->set, which fits, by the kinds from @first on. That comes to every
 * set that fits, and to every one that would without its last event.
 */
static void judge_every_set(struct bench *b, int first)
{
	cond_resched();

	b->set.n++;
	for (int kind = first; kind < b->nr_kinds; kind++) {
		b->set.events[b->set.n - 1] = b->kinds[kind];
		b->nr_sets++;
		if (judge_shuffled(b) && assign_and_judge(b, &b->set))
			judge_every_set(b, kind);
	}
	b->set.n--;
}

static void judge_all_sets(struct kunit *test, int limit)
{
	struct bench *b = test->priv;

	b->set.limit = limit;
	b->nr_sets = 0;
	judge_every_set(b, 0);
	kunit_info(test, "%d constraints, limit %d: all %d sets\n", b->nr_kinds, limit, b->nr_sets);
}

/* Fill the PMU at random, past several refusals. */
static void judge_some_sets(struct kunit *test)
{
	struct bench *b = test->priv;

	for (int fill = 0; fill < 30; fill++) {
		cond_resched();

		b->set.n = 0;
		for (int i = 0; i < ORACLE_MAX_EVENTS; i++) {
			b->set.events[b->set.n++] = b->kinds[oracle_random(b->oracle, b->nr_kinds)];
			b->nr_sets++;
			if (!judge_shuffled(b))
				b->set.n--;
		}
	}
	kunit_info(test, "%d constraints: %d random sets\n", b->nr_kinds, b->nr_sets);
}

static const void *intel_pmu_gen_params(struct kunit *test, const void *prev, char *desc)
{
	const struct intel_test_pmu *pmu = prev;

	pmu = intel_test_pmu(pmu ? pmu - intel_test_pmu(0) + 1 : 0);
	if (pmu)
		strscpy(desc, pmu->name, KUNIT_PARAM_DESC_SIZE);
	return pmu;
}

static void intel_tables_test(struct kunit *test)
{
	const struct intel_test_pmu *pmu = test->param_value;
	int nr_general = hweight64(pmu->general);
	struct event_constraint *c;

	add_kind(test, pmu->general, X86_SPAN_ONE);
	for (int i = 0; i < ARRAY_SIZE(pmu->tables); i++) {
		for_each_event_constraint(c, pmu->tables[i]) {
			u64 starts = c->idxmsk64 & (pmu->general | ~X86_SCHED_GENERAL);

			/* At boot, fixed events that have a real code gain the general counters. */
			if (c->cmask == FIXED_EVENT_FLAGS && !use_fixed_pseudo_encoding(c->code))
				starts |= pmu->general;

			add_kind(test, starts, c->span);
			if (pmu->narrowed)
				add_kind(test, starts & pmu->narrowed, c->span);
		}
	}

	if (nr_general > 6) {
		judge_some_sets(test);
		return;
	}

	judge_all_sets(test, nr_general);
	/* As under the HT workaround. */
	judge_all_sets(test, nr_general / 2);
}

static void amd_fam15h_table_test(struct kunit *test)
{
	struct bench *b = test->priv;
	struct perf_event *event = b->events[0];

	for (u64 code = 0; code <= 0xfff; code++) {
		struct event_constraint *c;

		event->hw.config = (code & 0xff) | (code >> 8) << 32;
		c = amd_get_event_constraints_f15h(NULL, 0, event);
		add_kind(test, c->idxmsk64, c->span);
	}

	judge_all_sets(test, AMD64_NUM_COUNTERS_CORE);
}

/* Zen's constraints with and without BRS, and an event that runs alone, at every limit. */
static void wide_events_test(struct kunit *test)
{
	add_kind(test, 0x3f, X86_SPAN_ONE);
	add_kind(test, 0x01, X86_SPAN_ONE);
	add_kind(test, FIXED(0) | 0x3f, X86_SPAN_ONE);
	add_kind(test, 0x15, X86_SPAN_PAIR);
	add_kind(test, 0x01, X86_SPAN_PAIR);
	add_kind(test, 0x02, X86_SPAN_ALL);

	for (int limit = 0; limit <= 6; limit++)
		judge_all_sets(test, limit);
}

/* Any masks and any limit, with some events running, even where they may no longer be. */
static void judge_random_sets(struct kunit *test, bool wide)
{
	struct bench *b = test->priv;
	int placed = 0, rounds = 40000;

	for (int round = 0; round < rounds; round++) {
		int nr_general = 2 + oracle_random(b->oracle, 6);
		bool running = true;
		u64 homes = 0;

		cond_resched();

		b->set.n = 1 + oracle_random(b->oracle, nr_general + 2);
		b->set.limit = oracle_random(b->oracle, 2) ? NO_LIMIT :
			       oracle_random(b->oracle, nr_general + 1);

		for (int i = 0; i < b->set.n; i++) {
			struct oracle_event *event = &b->set.events[i];
			int home = oracle_random(b->oracle, nr_general + 3);

			*event = oracle_random_event(b->oracle, nr_general, wide);
			if (home >= nr_general)
				home += INTEL_PMC_IDX_FIXED - nr_general;
			b->events[i]->hw.idx = oracle_random(b->oracle, 2) ? home : -1;

			running &= !(homes & BIT_ULL(home));
			homes |= BIT_ULL(home);
			event->running = running;
			event->home = home;
			if (running && oracle_random(b->oracle, 4))
				event->starts |= BIT_ULL(home);
		}
		placed += solve_and_judge(b);
	}

	/* Both answers have to be common for the sets to be worth anything. */
	KUNIT_EXPECT_GT(test, placed, rounds / 4);
	KUNIT_EXPECT_LT(test, placed, rounds - rounds / 10);
}

static void random_sets_test(struct kunit *test)
{
	judge_random_sets(test, false);
}

static void random_wide_sets_test(struct kunit *test)
{
	judge_random_sets(test, true);
}

static struct kunit_case matcher_cases[] = {
	KUNIT_CASE_PARAM(known_set_test, known_set_gen_params),
	KUNIT_CASE(order_of_preference_test),
	KUNIT_CASE(longest_chain_test),
	KUNIT_CASE_PARAM_ATTR(intel_tables_test, intel_pmu_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	KUNIT_CASE(amd_fam15h_table_test),
	KUNIT_CASE(wide_events_test),
	KUNIT_CASE_SLOW(random_sets_test),
	KUNIT_CASE_SLOW(random_wide_sets_test),
	{}
};

static struct kunit_suite matcher_suite = {
	.name		= "x86_pmu_matcher",
	.init		= bench_init,
	.test_cases	= matcher_cases,
};

kunit_test_suite(matcher_suite);
