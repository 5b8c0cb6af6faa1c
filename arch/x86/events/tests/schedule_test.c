// SPDX-License-Identifier: GPL-2.0-only
/* Sequences of adds, refusals, cancellations and deletes through x86_schedule_events(). */

#include "hooks.h"
#include "oracle.h"

#define NR_EVENTS	16

struct mock_event {
	struct perf_event	event;
	struct event_constraint	constraint;
	bool			dynamic;
	bool			listed;
	/* Between get_event_constraints() and put_event_constraints(). */
	bool			held;
};

/* A PMU with a driver that, like Intel's, builds dynamic constraints in constraint_list[]. */
struct mock_pmu {
	struct kunit		*test;
	struct oracle		*oracle;
	struct oracle_set	set;
	struct cpu_hw_events	cpuc;
	struct event_constraint	constraint_list[X86_PMC_IDX_MAX];
	struct mock_event	events[NR_EVENTS];
	/* What a dynamic constraint loses, as it would to the sibling thread. */
	u64			barred;
	int			limit;
	int			nr_gets;
};

static struct mock_pmu *pmu_of(struct cpu_hw_events *cpuc)
{
	return container_of(cpuc, struct mock_pmu, cpuc);
}

static struct mock_event *listed_at(struct mock_pmu *pmu, int i)
{
	return container_of(pmu->cpuc.event_list[i], struct mock_event, event);
}

static u64 starts_now(struct mock_pmu *pmu, struct mock_event *mock)
{
	return mock->constraint.idxmsk64 & ~(mock->dynamic ? pmu->barred : 0);
}

static struct event_constraint *mock_get_constraint(struct cpu_hw_events *cpuc, int i)
{
	struct mock_pmu *pmu = pmu_of(cpuc);
	struct mock_event *mock = listed_at(pmu, i);
	struct event_constraint *c = &pmu->constraint_list[i];

	pmu->nr_gets++;
	mock->held = true;
	if (!mock->dynamic)
		return &mock->constraint;

	*c = mock->constraint;
	c->idxmsk64 = starts_now(pmu, mock);
	c->flags |= PERF_X86_EVENT_DYNAMIC;
	return c;
}

static void mock_put_constraint(struct cpu_hw_events *cpuc, int i)
{
	struct mock_pmu *pmu = pmu_of(cpuc);

	KUNIT_ASSERT_TRUE(pmu->test, listed_at(pmu, i)->held);
	listed_at(pmu, i)->held = false;
}

static int mock_general_limit(struct cpu_hw_events *cpuc)
{
	return pmu_of(cpuc)->limit;
}

static int mock_pmu_init(struct kunit *test)
{
	struct mock_pmu *pmu = kunit_kzalloc(test, sizeof(*pmu), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, pmu);
	pmu->test = test;
	pmu->oracle = oracle_create(test);
	pmu->limit = X86_SCHED_NO_LIMIT;
	pmu->cpuc.is_fake = 1;

	kunit_activate_static_stub(test, x86_get_constraint, mock_get_constraint);
	kunit_activate_static_stub(test, x86_put_constraint, mock_put_constraint);
	kunit_activate_static_stub(test, x86_general_limit, mock_general_limit);
	test->priv = pmu;
	return 0;
}

static struct mock_event *define(struct mock_pmu *pmu, int id, u64 starts, enum x86_span span,
				 bool dynamic)
{
	struct mock_event *mock = &pmu->events[id];

	mock->constraint = (struct event_constraint){ .idxmsk64 = starts, .span = span };
	mock->dynamic = dynamic;
	mock->event.hw.idx = -1;
	return mock;
}

/* Schedule @n events, of which @n0 were there before, and check all that can be. */
static bool schedule_and_judge(struct mock_pmu *pmu, int n0, int n)
{
	struct cpu_hw_events *cpuc = &pmu->cpuc;
	int before[NR_EVENTS], gets = n - n0;
	bool fits;

	pmu->set.n = n;
	pmu->set.limit = pmu->limit;
	for (int i = 0; i < n; i++) {
		struct mock_event *mock = listed_at(pmu, i);

		pmu->set.events[i] = (struct oracle_event){
			.starts		= starts_now(pmu, mock),
			.span		= mock->constraint.span,
			.running	= i < cpuc->n_events - cpuc->n_added,
			.home		= mock->event.hw.idx,
		};
		before[i] = cpuc->assign[i];
		gets += i < n0 && mock->dynamic;
	}

	pmu->nr_gets = 0;
	fits = !x86_schedule_events(cpuc, n, cpuc->assign);
	oracle_judge(pmu->oracle, &pmu->set, fits, cpuc->assign);

	if (pmu->nr_gets != gets)
		oracle_reject(pmu->oracle, &pmu->set, "wrong number of constraints fetched");
	if (!fits && memcmp(before, cpuc->assign, n0 * sizeof(*before)))
		oracle_reject(pmu->oracle, &pmu->set, "a refusal changed the assignment");
	for (int i = 0; i < n; i++) {
		if (listed_at(pmu, i)->held != (fits || i < n0))
			oracle_reject(pmu->oracle, &pmu->set, "a constraint is leaked or lost");
	}

	return fits;
}

/* From here on, the steps do to the lists what their namesakes in core.c do. */

static void start_txn(struct mock_pmu *pmu)
{
	pmu->cpuc.txn_flags = PERF_PMU_TXN_ADD;
	pmu->cpuc.n_txn = 0;
}

static bool add(struct mock_pmu *pmu, struct mock_event *mock)
{
	struct cpu_hw_events *cpuc = &pmu->cpuc;

	cpuc->event_list[cpuc->n_events] = &mock->event;
	if (!cpuc->txn_flags && !schedule_and_judge(pmu, cpuc->n_events, cpuc->n_events + 1))
		return false;

	mock->listed = true;
	cpuc->n_events++;
	cpuc->n_added++;
	cpuc->n_txn++;
	return true;
}

static void cancel_txn(struct mock_pmu *pmu)
{
	struct cpu_hw_events *cpuc = &pmu->cpuc;

	for (; cpuc->n_txn; cpuc->n_txn--, cpuc->n_added--)
		listed_at(pmu, --cpuc->n_events)->listed = false;
	cpuc->txn_flags = 0;
}

static bool commit_txn(struct mock_pmu *pmu)
{
	struct cpu_hw_events *cpuc = &pmu->cpuc;

	if (!schedule_and_judge(pmu, cpuc->n_events - cpuc->n_txn, cpuc->n_events)) {
		cancel_txn(pmu);
		return false;
	}

	cpuc->txn_flags = 0;
	return true;
}

static void del(struct mock_pmu *pmu, int i)
{
	struct mock_event *mock = listed_at(pmu, i);

	x86_unlist_event(&pmu->cpuc, i);
	KUNIT_ASSERT_FALSE(pmu->test, mock->held);
	mock->listed = false;
}

static void enable(struct mock_pmu *pmu)
{
	for (int i = 0; i < pmu->cpuc.n_events; i++)
		pmu->cpuc.event_list[i]->hw.idx = pmu->cpuc.assign[i];
	pmu->cpuc.n_added = 0;
}

/* The third event gets the entry of constraint_list[] that the second had. */
static void dynamic_constraint_survives_delete_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	KUNIT_ASSERT_TRUE(test, add(pmu, define(pmu, 0, 0xf, X86_SPAN_ONE, true)));
	KUNIT_ASSERT_TRUE(test, add(pmu, define(pmu, 1, 0x4, X86_SPAN_ONE, true)));
	enable(pmu);
	del(pmu, 0);

	KUNIT_ASSERT_TRUE(test, add(pmu, define(pmu, 2, 0xf, X86_SPAN_ONE, true)));
	KUNIT_EXPECT_FALSE(test, add(pmu, define(pmu, 3, 0x4, X86_SPAN_ONE, true)));
	KUNIT_EXPECT_EQ(test, pmu->cpuc.assign[0], 2);
}

static void old_counters_are_held_to_the_limit_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	for (int id = 0; id < 3; id++)
		KUNIT_ASSERT_TRUE(test, add(pmu, define(pmu, id, 0xf, X86_SPAN_ONE, false)));
	enable(pmu);
	while (pmu->cpuc.n_events)
		del(pmu, 0);

	pmu->limit = 2;
	KUNIT_EXPECT_TRUE(test, add(pmu, &pmu->events[2]));
	KUNIT_EXPECT_TRUE(test, add(pmu, &pmu->events[1]));
	KUNIT_EXPECT_FALSE(test, add(pmu, &pmu->events[0]));

	/* The first two are back where they were. */
	KUNIT_EXPECT_EQ(test, pmu->cpuc.assign[0], 2);
	KUNIT_EXPECT_EQ(test, pmu->cpuc.assign[1], 1);
}

static void refused_pairs_leave_nothing_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	for (int round = 0; round < 100; round++) {
		start_txn(pmu);
		for (int id = 0; id < 3; id++)
			add(pmu, define(pmu, round ? id + 3 : id, 0x15, X86_SPAN_PAIR, false));
		KUNIT_ASSERT_EQ(test, commit_txn(pmu), !round);
		enable(pmu);
	}

	del(pmu, 1);
	KUNIT_EXPECT_TRUE(test, add(pmu, define(pmu, 6, 0x3f, X86_SPAN_ONE, false)));
	KUNIT_EXPECT_TRUE(test, add(pmu, define(pmu, 7, 0x3f, X86_SPAN_ONE, false)));
	KUNIT_EXPECT_FALSE(test, add(pmu, define(pmu, 8, 0x3f, X86_SPAN_ONE, false)));
}

static void refused_group_frees_its_fixed_counter_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	start_txn(pmu);
	add(pmu, define(pmu, 0, FIXED(0) | 0xf, X86_SPAN_ONE, false));
	add(pmu, define(pmu, 1, 0, X86_SPAN_ONE, false));
	KUNIT_ASSERT_FALSE(test, commit_txn(pmu));

	KUNIT_ASSERT_TRUE(test, add(pmu, &pmu->events[0]));
	KUNIT_EXPECT_EQ(test, pmu->cpuc.assign[0], INTEL_PMC_IDX_FIXED);
}

/* A group with a software leader may have no hardware event that is enabled. */
static void empty_transaction_moves_nothing_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	KUNIT_ASSERT_TRUE(test, add(pmu, define(pmu, 0, 0x3, X86_SPAN_ONE, true)));
	enable(pmu);
	pmu->barred = 0x1;

	start_txn(pmu);
	KUNIT_EXPECT_EQ(test, x86_schedule_events(&pmu->cpuc, 1, pmu->cpuc.assign), 0);
	KUNIT_EXPECT_EQ(test, pmu->cpuc.assign[0], 0);
}

static void validation_holds_nothing_test(struct kunit *test)
{
	struct mock_pmu *pmu = test->priv;

	for (int n = 1; n <= 3; n++) {
		pmu->cpuc.event_list[n - 1] = &define(pmu, n - 1, 0x3, X86_SPAN_ONE, false)->event;
		KUNIT_EXPECT_EQ(test, x86_schedule_events(&pmu->cpuc, n, NULL),
				n < 3 ? 0 : -EINVAL);
		for (int i = 0; i < n; i++)
			KUNIT_EXPECT_FALSE(test, pmu->events[i].held);
	}
}

static const struct churn {
	const char	*name;
	int		nr_general;
	bool		wide;
	bool		dynamic;
} churns[] = {
	{ "static", 7 },
	{ "dynamic", 5, .dynamic = true },
	{ "wide", 7, .wide = true },
	{ "wide and dynamic", 6, .wide = true, .dynamic = true },
};

KUNIT_ARRAY_PARAM_DESC(churn, churns, name);

/* An event that is not on the PMU: one that has been, or a new one. */
static struct mock_event *random_idle_event(struct mock_pmu *pmu, const struct churn *churn)
{
	struct oracle_event event;
	int id;

	do {
		id = oracle_random(pmu->oracle, NR_EVENTS);
	} while (pmu->events[id].listed);

	if (pmu->events[id].constraint.idxmsk64 && oracle_random(pmu->oracle, 2))
		return &pmu->events[id];

	event = oracle_random_event(pmu->oracle, churn->nr_general, churn->wide);
	return define(pmu, id, event.starts, event.span,
		      churn->dynamic && oracle_random(pmu->oracle, 2));
}

static void churn_test(struct kunit *test)
{
	const struct churn *churn = test->param_value;
	struct mock_pmu *pmu = test->priv;
	struct oracle *oracle = pmu->oracle;
	int commits = 0, refusals = 0;

	for (int step = 0; step < 20000; step++) {
		cond_resched();

		switch (oracle_random(oracle, 12)) {
		case 0 ... 1:
			add(pmu, random_idle_event(pmu, churn));
			break;
		case 2 ... 5:
			start_txn(pmu);
			for (int left = 1 + oracle_random(oracle, 3); left; left--)
				add(pmu, random_idle_event(pmu, churn));

			if (!oracle_random(oracle, 8))
				cancel_txn(pmu);
			else if (commit_txn(pmu))
				commits++;
			else
				refusals++;
			break;
		case 6 ... 8:
			if (pmu->cpuc.n_events)
				del(pmu, oracle_random(oracle, pmu->cpuc.n_events));
			break;
		case 9:
			pmu->barred = oracle_random(oracle, 2) ? 0 :
				      BIT_ULL(oracle_random(oracle, churn->nr_general));
			break;
		default:
			enable(pmu);
			if (!oracle_random(oracle, 8))
				pmu->limit = 1 + oracle_random(oracle, 2 * churn->nr_general);
		}
	}

	KUNIT_EXPECT_GT(test, commits, 500);
	KUNIT_EXPECT_GT(test, refusals, 500);
}

static struct kunit_case schedule_cases[] = {
	KUNIT_CASE(dynamic_constraint_survives_delete_test),
	KUNIT_CASE(old_counters_are_held_to_the_limit_test),
	KUNIT_CASE(refused_pairs_leave_nothing_test),
	KUNIT_CASE(refused_group_frees_its_fixed_counter_test),
	KUNIT_CASE(empty_transaction_moves_nothing_test),
	KUNIT_CASE(validation_holds_nothing_test),
	KUNIT_CASE_PARAM_ATTR(churn_test, churn_gen_params, { .speed = KUNIT_SPEED_SLOW }),
	{}
};

static struct kunit_suite schedule_suite = {
	.name		= "x86_pmu_schedule",
	.init		= mock_pmu_init,
	.test_cases	= schedule_cases,
};

kunit_test_suite(schedule_suite);
