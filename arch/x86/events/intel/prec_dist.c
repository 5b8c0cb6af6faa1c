// SPDX-License-Identifier: GPL-2.0-only
/*
 * On Sandy Bridge, INST_RETIRED.PREC_DIST samples precisely only while the other
 * general counters of its core are idle, those of the sibling thread included.
 *
 * See Documentation/arch/x86/intel-prec-dist.rst.
 */

#include "../perf_event.h"

#define PREC_DIST_COUNTER	1

static bool runs_alone(struct cpu_hw_events *cpuc, int i)
{
	return cpuc->event_constraint[i]->flags & PERF_X86_EVENT_ALONE;
}

static bool has_prec_dist(struct cpu_hw_events *cpuc, int n)
{
	/* Only a real PMU counts its precise events. */
	if (!cpuc->is_fake && !cpuc->n_pebs)
		return false;

	for (int i = 0; i < n; i++) {
		if (runs_alone(cpuc, i))
			return true;
	}
	return false;
}

/* With hyperthreading, the HT workaround keeps these states and holds their lock. */
static enum intel_excl_state_type sibling_state(struct cpu_hw_events *cpuc, int idx)
{
	if (!cpuc->excl_cntrs)
		return INTEL_EXCL_UNUSED;

	return cpuc->excl_cntrs->states[cpuc->excl_thread_id ^ 1].state[idx];
}

void intel_prec_dist_narrow_counters(struct cpu_hw_events *cpuc, int n)
{
	bool sibling_counts = false;

	if (!has_prec_dist(cpuc, n) && sibling_state(cpuc, PREC_DIST_COUNTER) != INTEL_EXCL_ALONE)
		return;

	for (int idx = 0; idx < INTEL_PMC_IDX_FIXED; idx++)
		sibling_counts |= sibling_state(cpuc, idx) != INTEL_EXCL_UNUSED;

	/* Two events that run alone both need the same counter, and so clash anyway. */
	for (int i = 0; i < n; i++) {
		if (!runs_alone(cpuc, i) || sibling_counts)
			cpuc->sched[i].counters &= ~X86_SCHED_GENERAL;
	}
}
