// SPDX-License-Identifier: GPL-2.0-only
/* Who follows whom, what a follower counts, and which counters stay reserved. */

#include <kunit/test.h>

#include "../perf_event.h"
#include "../share.h"

#define BRANCHES	0xc4
#define MISSES		0xc5
/* A counter that has not overflowed */
#define NEGATIVE	(~0ULL)

static struct perf_event_context context = { .generation = 1 };

enum scope { CPU, TASK };
enum turn { IN_TURN, FILLING };

/* No event here has an event_base, so nothing touches the hardware. */
static int share_init(struct kunit *test)
{
	struct cpu_hw_events *cpuc = kunit_kzalloc(test, sizeof(*cpuc), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, cpuc);
	cpuc->shares = kunit_kcalloc(test, X86_NR_SHARES, sizeof(*cpuc->shares), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, cpuc->shares);
	cpuc->txn_flags = PERF_PMU_TXN_ADD;
	test->priv = cpuc;

	if (is_hybrid() || is_ht_workaround_enabled() || x86_pmu_num_counters(NULL) < 6)
		kunit_skip(test, "needs one kind of core with six counters, and no HT workaround");
	return 0;
}

static struct perf_event *new_event(struct kunit *test, u64 config, enum scope scope,
				    enum turn turn)
{
	struct perf_event *event = kunit_kzalloc(test, sizeof(*event), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, event);
	event->group_leader = event;
	event->ctx = &context;
	event->group_caps = PERF_EV_CAP_SHARE;
	event->attach_state = scope == TASK ? PERF_ATTACH_TASK : 0;
	event->fills = turn == FILLING;
	event->hw.config = config;
	return event;
}

/* As x86_pmu_add() and x86_pmu_enable() would. Returns whether @event follows. */
static bool add(struct kunit *test, struct perf_event *event)
{
	struct cpu_hw_events *cpuc = test->priv;
	int idx = cpuc->n_events;

	if (x86_share_add(cpuc, event) > 0)
		return true;

	event->hw.idx = idx;
	local64_set(&event->hw.prev_count, NEGATIVE);
	cpuc->event_list[idx] = event;
	cpuc->events[idx] = event;
	cpuc->event_constraint[idx] = &unconstrained;
	cpuc->sched[idx] = (struct x86_sched_event){ x86_pmu.cntr_mask64, idx };
	cpuc->n_events++;
	return false;
}

static struct perf_event *add_new(struct kunit *test, u64 config, enum scope scope, enum turn turn)
{
	struct perf_event *event = new_event(test, config, scope, turn);

	add(test, event);
	return event;
}

static void count(struct perf_event *owner, u64 delta)
{
	local64_add(delta, &owner->count);
	x86_share_count(owner, delta);
}

static u64 read_count(struct perf_event *event)
{
	if (event->pmu_private)
		x86_share_read(event);
	return local64_read(&event->count);
}

static void leave(struct kunit *test, struct perf_event *event)
{
	struct cpu_hw_events *cpuc = test->priv;

	cpuc->txn_flags = 0;
	KUNIT_EXPECT_TRUE(test, x86_share_leave(cpuc, event));
	KUNIT_EXPECT_NULL(test, event->pmu_private);
	cpuc->txn_flags = PERF_PMU_TXN_ADD;
}

static void only_equal_events_follow_test(struct kunit *test)
{
	struct perf_event *host = new_event(test, BRANCHES, CPU, IN_TURN);
	struct perf_event *pair = new_event(test, BRANCHES, CPU, IN_TURN);
	struct perf_event *sampling = new_event(test, BRANCHES, CPU, IN_TURN);

	host->attr.exclude_guest = 1;
	pair->hw.flags = PERF_X86_EVENT_PAIR;
	sampling->group_caps = 0;

	KUNIT_EXPECT_FALSE(test, add(test, sampling));
	KUNIT_EXPECT_FALSE(test, add(test, new_event(test, BRANCHES, CPU, IN_TURN)));
	KUNIT_EXPECT_TRUE(test, add(test, new_event(test, BRANCHES, CPU, IN_TURN)));
	KUNIT_EXPECT_FALSE(test, add(test, new_event(test, MISSES, CPU, IN_TURN)));
	KUNIT_EXPECT_FALSE(test, add(test, host));
	KUNIT_EXPECT_FALSE(test, add(test, pair));
}

static void cpu_follows_no_task_test(struct kunit *test)
{
	add_new(test, BRANCHES, TASK, IN_TURN);
	add_new(test, MISSES, CPU, IN_TURN);

	KUNIT_EXPECT_FALSE(test, add(test, new_event(test, BRANCHES, CPU, IN_TURN)));
	KUNIT_EXPECT_TRUE(test, add(test, new_event(test, MISSES, TASK, IN_TURN)));
}

static void follower_counts_while_it_is_there_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;
	struct perf_event *owner = add_new(test, BRANCHES, CPU, IN_TURN), *early, *late;

	count(owner, 1);
	early = add_new(test, BRANCHES, TASK, IN_TURN);
	count(owner, 20);
	late = add_new(test, BRANCHES, TASK, FILLING);
	count(owner, 300);
	KUNIT_EXPECT_EQ(test, read_count(early), 320);

	local64_set(&owner->count, 0);
	leave(test, early);
	count(owner, 4000);
	leave(test, late);
	count(owner, 50000);

	KUNIT_EXPECT_EQ(test, read_count(early), 320);
	KUNIT_EXPECT_EQ(test, read_count(late), 4300);
	KUNIT_EXPECT_EQ(test, read_count(owner), 54000);
	KUNIT_EXPECT_EQ(test, cpuc->shares_used, 0);
}

static void heir_takes_the_owners_place_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;
	struct perf_event *owner, *heir, *task;

	add_new(test, MISSES, CPU, IN_TURN);
	owner = add_new(test, BRANCHES, CPU, IN_TURN);
	heir = add_new(test, BRANCHES, CPU, IN_TURN);
	task = add_new(test, BRANCHES, TASK, IN_TURN);

	count(owner, 1);
	leave(test, owner);
	KUNIT_EXPECT_PTR_EQ(test, cpuc->event_list[1], heir);
	KUNIT_EXPECT_PTR_EQ(test, cpuc->events[1], heir);
	KUNIT_EXPECT_TRUE(test, test_bit(1, cpuc->active_mask));

	count(heir, 20);
	KUNIT_EXPECT_EQ(test, read_count(owner), 1);
	KUNIT_EXPECT_EQ(test, read_count(heir), 21);
	KUNIT_EXPECT_EQ(test, read_count(task), 21);
}

static void refused_group_leaves_no_share_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;
	struct perf_event *owner = add_new(test, BRANCHES, CPU, IN_TURN);
	struct perf_event *follower = add_new(test, BRANCHES, CPU, IN_TURN);

	KUNIT_EXPECT_FALSE(test, x86_share_leave(cpuc, owner));
	KUNIT_EXPECT_TRUE(test, x86_share_leave(cpuc, follower));
	KUNIT_EXPECT_NULL(test, owner->pmu_private);
	KUNIT_EXPECT_EQ(test, cpuc->shares_used, 0);
}

static int nr_to_place(struct cpu_hw_events *cpuc)
{
	return x86_share_describe(cpuc, cpuc->n_events, cpuc->n_events);
}

static void followers_in_their_turn_reserve_counters_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;

	add_new(test, BRANCHES, CPU, IN_TURN);
	add_new(test, BRANCHES, CPU, IN_TURN);
	KUNIT_EXPECT_EQ(test, nr_to_place(cpuc), 2);
	KUNIT_EXPECT_EQ(test, cpuc->sched[1].counters, cpuc->sched[0].counters);

	/* One of these follows, and the other borrows the reserved counter. */
	add_new(test, BRANCHES, CPU, FILLING);
	add_new(test, MISSES, CPU, FILLING);
	add_new(test, BRANCHES, TASK, IN_TURN);
	KUNIT_EXPECT_EQ(test, nr_to_place(cpuc), 3);
}

static void a_borrower_that_has_left_returns_its_counter_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;

	add_new(test, BRANCHES, CPU, IN_TURN);
	add_new(test, BRANCHES, CPU, IN_TURN);
	add_new(test, MISSES, CPU, FILLING);
	cpuc->n_events--;

	add_new(test, BRANCHES, TASK, IN_TURN);
	KUNIT_EXPECT_EQ(test, nr_to_place(cpuc), 3);
}

static void only_an_unconstrained_event_borrows_test(struct kunit *test)
{
	struct cpu_hw_events *cpuc = test->priv;

	add_new(test, BRANCHES, CPU, IN_TURN);
	add_new(test, BRANCHES, CPU, IN_TURN);
	add_new(test, MISSES, CPU, FILLING);

	KUNIT_EXPECT_EQ(test, x86_share_describe(cpuc, 1, 2), 2);
	KUNIT_EXPECT_NE(test, cpuc->sched[1].counters, 0);

	cpuc->sched[1].counters &= ~1ULL;
	x86_share_describe(cpuc, 1, 2);
	KUNIT_EXPECT_EQ(test, cpuc->sched[1].counters, 0);
}

static void an_event_needs_a_counter_once_the_shares_run_out_test(struct kunit *test)
{
	for (int i = 0; i <= X86_NR_SHARES; i++) {
		add_new(test, i, TASK, FILLING);
		KUNIT_EXPECT_EQ(test, add(test, new_event(test, i, TASK, FILLING)),
				i < X86_NR_SHARES);
	}
}

static struct kunit_case share_cases[] = {
	KUNIT_CASE(only_equal_events_follow_test),
	KUNIT_CASE(cpu_follows_no_task_test),
	KUNIT_CASE(follower_counts_while_it_is_there_test),
	KUNIT_CASE(heir_takes_the_owners_place_test),
	KUNIT_CASE(refused_group_leaves_no_share_test),
	KUNIT_CASE(followers_in_their_turn_reserve_counters_test),
	KUNIT_CASE(a_borrower_that_has_left_returns_its_counter_test),
	KUNIT_CASE(only_an_unconstrained_event_borrows_test),
	KUNIT_CASE(an_event_needs_a_counter_once_the_shares_run_out_test),
	{}
};

static struct kunit_suite share_suite = {
	.name		= "x86_pmu_share",
	.init		= share_init,
	.test_cases	= share_cases,
};

kunit_test_suite(share_suite);
