/* SPDX-License-Identifier: GPL-2.0-only */
/* The drivers' constraints, for the scheduler's tests. Include ../perf_event.h first. */
#ifndef _X86_EVENTS_TESTS_TABLES_H
#define _X86_EVENTS_TESTS_TABLES_H

#include <kunit/visibility.h>

#if IS_ENABLED(CONFIG_KUNIT)

struct cpu_hw_events;
struct perf_event;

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

extern struct event_constraint snb_uncore_arb_constraints[];
extern struct event_constraint nhmex_uncore_bbox_constraints[];

const struct intel_test_pmu *intel_test_pmu(int index);
const struct intel_test_pmu *intel_uncore_test_pmu(int index);

#endif

#endif /* _X86_EVENTS_TESTS_TABLES_H */
