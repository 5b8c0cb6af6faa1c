// SPDX-License-Identifier: GPL-2.0-only
/* Auto counter reload: numbers, constraints and counts, on a made-up E-core PMU. */

#include <kunit/test.h>

#include "oracle.h"
#include "../intel/acr.h"

/* Hardware so far has one set for both roles. Two show which was applied. */
#define RELOADABLE	(GENMASK_ULL(7, 2) | FIXED(0))
#define CAUSES		(GENMASK_ULL(5, 2) | FIXED(0) | FIXED(1))
#define ANY		(~0ULL)

#define PERIOD		1000

struct acr_fixture {
	struct pmu		hardware;
	struct pmu		software;
	struct cpu_hw_events	cpuc;
};

static int acr_test_init(struct kunit *test)
{
	struct acr_fixture *fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	fixture->hardware.type = PERF_TYPE_RAW;
	fixture->software.type = PERF_TYPE_SOFTWARE;
	test->priv = fixture;
	return 0;
}

static struct perf_event *new_event(struct kunit *test, struct perf_event *leader, u64 mask)
{
	struct perf_event *event = kunit_kzalloc(test, sizeof(*event), GFP_KERNEL);
	struct acr_fixture *fixture = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, event);
	INIT_LIST_HEAD(&event->sibling_list);
	event->pmu = &fixture->hardware;
	event->group_leader = leader ?: event;
	event->attr.config2 = mask;
	event->attr.sample_period = PERIOD;
	event->hw.config = ARCH_PERFMON_EVENTSEL_INT;
	return event;
}

static int configure(struct perf_event *event)
{
	/* Stands in for the context's mutex, which a walk of the siblings asks for. */
	guard(irqsave)();

	return intel_acr_hw_config(event);
}

static struct perf_event *attach(struct perf_event *event)
{
	if (event != event->group_leader)
		list_add_tail(&event->sibling_list, &event->group_leader->sibling_list);
	return event;
}

static struct perf_event *open_copy(struct kunit *test, struct perf_event *leader, u64 mask,
				    struct perf_event *parent)
{
	struct perf_event *event = new_event(test, leader, mask);

	event->parent = parent;
	KUNIT_ASSERT_EQ(test, configure(event), 0);
	return attach(event);
}

static struct perf_event *open_hardware(struct kunit *test, struct perf_event *leader, u64 mask)
{
	return open_copy(test, leader, mask, NULL);
}

static struct perf_event *open_software(struct kunit *test, struct perf_event *leader)
{
	struct perf_event *event = new_event(test, leader, 0);
	struct acr_fixture *fixture = test->priv;

	event->pmu = &fixture->software;
	event->attr.freq = 1;
	/* Its timer lies where a hardware event has its number and its flags. */
	memset(&event->hw, 0xff, sizeof(event->hw));
	return attach(event);
}

static void leave_group(struct perf_event *event)
{
	list_del_init(&event->sibling_list);
	event->group_leader = event;
}

static struct cpu_hw_events *collect(struct kunit *test, struct perf_event *event, int idx)
{
	struct acr_fixture *fixture = test->priv;
	struct cpu_hw_events *cpuc = &fixture->cpuc;

	cpuc->assign[cpuc->n_events] = idx;
	cpuc->event_list[cpuc->n_events++] = event;
	return cpuc;
}

static u64 counters(struct kunit *test, struct perf_event *event)
{
	struct acr_fixture *fixture = test->priv;
	struct cpu_hw_events *cpuc = &fixture->cpuc;
	int i;

	for (i = 0; i < cpuc->n_events; i++)
		cpuc->sched[i].counters = ANY;
	__intel_acr_narrow_counters(cpuc, cpuc->n_events, RELOADABLE, CAUSES);

	for (i = 0; cpuc->event_list[i] != event; i++)
		;
	return cpuc->sched[i].counters;
}

static void only_hardware_events_are_numbered(struct kunit *test)
{
	struct perf_event *leader = open_software(test, NULL);

	for (int number = 0; number < 3; number++) {
		KUNIT_EXPECT_EQ(test, open_hardware(test, leader, 1)->hw.config1, number);
		open_software(test, leader);
	}
}

static void a_new_member_follows_the_highest_number(struct kunit *test)
{
	struct perf_event *leader = open_hardware(test, NULL, 0);
	struct perf_event *one = open_hardware(test, leader, 0);
	struct perf_event *two = open_hardware(test, leader, 0);

	leave_group(one);
	KUNIT_EXPECT_EQ(test, open_hardware(test, leader, 0)->hw.config1, 3);
	/* As when the leader is closed. */
	leave_group(two);
	KUNIT_EXPECT_EQ(test, open_hardware(test, two, 0)->hw.config1, 3);
}

static void a_child_has_its_parents_number(struct kunit *test)
{
	struct perf_event *leader = open_hardware(test, NULL, 0);
	struct perf_event *one = open_hardware(test, leader, 0);
	struct perf_event *two = open_hardware(test, leader, BIT(2));
	struct perf_event *child;

	leave_group(one);
	child = open_copy(test, open_copy(test, NULL, 0, leader), BIT(2), two);
	KUNIT_EXPECT_EQ(test, child->hw.config1, 2);
	KUNIT_EXPECT_TRUE(test, is_acr_self_reloaded(child));
}

static void no_mask_names_a_number_above_63(struct kunit *test)
{
	struct perf_event *event, *leader = open_hardware(test, NULL, ANY);

	for (int number = 1; number <= 65; number++) {
		event = open_hardware(test, leader, 0);
		KUNIT_EXPECT_EQ(test, acr_reloads_on(leader, event), number < 64);
	}
}

static void an_open_changes_no_other_event(struct kunit *test)
{
	struct perf_event *leader = open_hardware(test, NULL, 0);
	struct perf_event *before = kunit_kmalloc(test, sizeof(*before), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, before);
	memcpy(before, leader, sizeof(*before));
	KUNIT_EXPECT_EQ(test, configure(new_event(test, leader, BIT(0))), 0);
	KUNIT_EXPECT_MEMEQ(test, leader, before, sizeof(*before));
}

static void a_frequency_is_refused_in_any_order(struct kunit *test)
{
	for (int with_mask = 0; with_mask < 3; with_mask++) {
		for (int with_freq = 0; with_freq < 3; with_freq++) {
			struct perf_event *event, *leader = NULL;
			int last = max(with_mask, with_freq);

			for (int i = 0; i <= last; i++) {
				event = new_event(test, leader, i == with_mask);
				event->attr.freq = i == with_freq;
				KUNIT_EXPECT_EQ_MSG(test, configure(event), i == last ? -EINVAL : 0,
						    "mask on %d, frequency on %d",
						    with_mask, with_freq);
				leader = attach(event)->group_leader;
			}
		}
	}
}

static void only_self_reload_silences_the_interrupt(struct kunit *test)
{
	struct perf_event *leader = open_hardware(test, NULL, BIT(1));
	struct perf_event *window = open_hardware(test, leader, BIT(0) | BIT(1));

	KUNIT_EXPECT_EQ(test, leader->hw.config, ARCH_PERFMON_EVENTSEL_INT);
	KUNIT_EXPECT_EQ(test, window->hw.config, 0);
}

static void each_role_has_its_counters(struct kunit *test)
{
	struct perf_event *reloaded = open_hardware(test, NULL, BIT(1) | BIT(2) | BIT(9));
	struct perf_event *cause = open_hardware(test, reloaded, 0);
	struct perf_event *both = open_hardware(test, reloaded, BIT(1));
	struct perf_event *neither = open_hardware(test, reloaded, 0);
	struct perf_event *other_leader = open_hardware(test, NULL, 0);
	struct perf_event *other_one = open_hardware(test, other_leader, 0);
	struct perf_event *all[] = { cause, reloaded, both, neither, other_leader, other_one };

	for (int i = 0; i < ARRAY_SIZE(all); i++)
		collect(test, all[i], i);

	KUNIT_EXPECT_EQ(test, counters(test, reloaded), RELOADABLE);
	KUNIT_EXPECT_EQ(test, counters(test, cause), CAUSES);
	KUNIT_EXPECT_EQ(test, counters(test, both), RELOADABLE & CAUSES);
	KUNIT_EXPECT_EQ(test, counters(test, neither), ANY);
	KUNIT_EXPECT_EQ(test, counters(test, other_one), ANY);
}

static void a_lone_event_can_be_its_own_cause(struct kunit *test)
{
	struct perf_event *event = open_hardware(test, NULL, BIT(0));

	collect(test, event, 0);
	KUNIT_EXPECT_EQ(test, counters(test, event), RELOADABLE & CAUSES);
}

static void masks_follow_members_to_their_counters(struct kunit *test)
{
	struct perf_event *leader = open_hardware(test, NULL, BIT(1) | BIT(3));
	struct perf_event *disabled = open_hardware(test, leader, 0);
	struct perf_event *two = open_hardware(test, leader, 0);
	struct perf_event *three = open_hardware(test, leader, ANY);
	struct cpu_hw_events *cpuc;

	collect(test, open_hardware(test, NULL, 0), 0);
	collect(test, leader, 7);
	collect(test, two, 3);
	cpuc = collect(test, three, INTEL_PMC_IDX_FIXED);
	KUNIT_EXPECT_EQ(test, intel_acr_causes(cpuc, leader), FIXED(0));
	KUNIT_EXPECT_EQ(test, intel_acr_causes(cpuc, three), BIT(7) | BIT(3) | FIXED(0));

	collect(test, disabled, 4);
	KUNIT_EXPECT_EQ(test, intel_acr_causes(cpuc, leader), BIT(4) | FIXED(0));
	leave_group(three);
	KUNIT_EXPECT_EQ(test, intel_acr_causes(cpuc, leader), BIT(4));
	KUNIT_EXPECT_EQ(test, intel_acr_causes(cpuc, three), FIXED(0));
}

/* Read a counter that random events advance and random causes reload. */
static void a_count_never_passes_the_truth(struct kunit *test)
{
	struct oracle *oracle = oracle_create(test);

	for (int round = 0; round < 10000; round++) {
		s64 reload = -1 - (s64)oracle_random(oracle, 20);
		s64 prev = reload + oracle_random(oracle, 25), value = prev;
		int steps = oracle_random(oracle, 30);
		u64 least, truth = 0, reloads = 0;

		while (steps--) {
			if (oracle_random(oracle, 16)) {
				value++;
				truth++;
			} else {
				value = reload;
				reloads++;
			}
		}
		least = intel_acr_least_events(prev, value, reload);
		KUNIT_ASSERT_TRUE_MSG(test, reloads ? least <= truth : least == truth,
				      "%lld to %lld, reload %lld: %llu events, %llu counted",
				      prev, value, reload, truth, least);
	}

	KUNIT_EXPECT_EQ(test, intel_acr_least_events(-100, -700, -PERIOD), 300);
	/* Software starts a period of 1 at -2, and the reload is no event. */
	KUNIT_EXPECT_EQ(test, intel_acr_least_events(-2, -1, -1), 0);
}

static struct kunit_case acr_cases[] = {
	KUNIT_CASE(only_hardware_events_are_numbered),
	KUNIT_CASE(a_new_member_follows_the_highest_number),
	KUNIT_CASE(a_child_has_its_parents_number),
	KUNIT_CASE(no_mask_names_a_number_above_63),
	KUNIT_CASE(an_open_changes_no_other_event),
	KUNIT_CASE(a_frequency_is_refused_in_any_order),
	KUNIT_CASE(only_self_reload_silences_the_interrupt),
	KUNIT_CASE(each_role_has_its_counters),
	KUNIT_CASE(a_lone_event_can_be_its_own_cause),
	KUNIT_CASE(masks_follow_members_to_their_counters),
	KUNIT_CASE(a_count_never_passes_the_truth),
	{}
};

static struct kunit_suite acr_suite = {
	.name		= "x86_pmu_acr",
	.init		= acr_test_init,
	.test_cases	= acr_cases,
};

kunit_test_suite(acr_suite);
