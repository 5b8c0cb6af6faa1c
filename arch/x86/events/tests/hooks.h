/* SPDX-License-Identifier: GPL-2.0-only */
/* What the scheduler's tests call or replace, and nothing else may. */
#ifndef _X86_EVENTS_TESTS_HOOKS_H
#define _X86_EVENTS_TESTS_HOOKS_H

#include <kunit/static_stub.h>
#include <kunit/test-bug.h>
#include <kunit/visibility.h>

#if IS_ENABLED(CONFIG_KUNIT)

struct cpu_hw_events;
struct event_constraint;
struct perf_event;

struct event_constraint *x86_get_constraint(struct cpu_hw_events *cpuc, int i);
void x86_put_constraint(struct cpu_hw_events *cpuc, int i);
int x86_general_limit(struct cpu_hw_events *cpuc);
void x86_unlist_event(struct cpu_hw_events *cpuc, int i);

struct event_constraint *
amd_get_event_constraints_f15h(struct cpu_hw_events *cpuc, int idx, struct perf_event *event);

/**
 * struct intel_test_pmu - an Intel PMU, as far as it bears on scheduling
 * @name: for the log
 * @general: its general counters
 * @narrowed: if not 0, a dynamic constraint that any event may come under
 * @tables: its constraints without PEBS and with, or NULL
 */
struct intel_test_pmu {
	const char		*name;
	u64			general;
	u64			narrowed;
	struct event_constraint	*tables[2];
};

const struct intel_test_pmu *intel_test_pmu(int index);

#endif

/* An interrupt can schedule real events while a test is the current task. */
#define X86_PMU_STUB_REDIRECT(fn, cpuc, args...)			\
do {									\
	if (IS_ENABLED(CONFIG_PERF_EVENTS_X86_KUNIT_TEST) &&		\
	    kunit_get_current_test() && (cpuc)->is_fake)		\
		KUNIT_STATIC_STUB_REDIRECT(fn, cpuc, ##args);		\
} while (0)

#endif /* _X86_EVENTS_TESTS_HOOKS_H */
