// SPDX-License-Identifier: GPL-2.0-only
/*
 * On Sandy Bridge, INST_RETIRED.PREC_DIST samples precisely only while the other
 * general counters of its core are idle, those of the sibling thread included.
 *
 * See Documentation/arch/x86/intel-prec-dist.rst.
 */

#include <linux/hash.h>
#include <linux/irq_work.h>
#include <linux/sched/clock.h>

#include "../perf_event.h"

#define PREC_DIST_COUNTER	1

static bool runs_alone(struct perf_event *event)
{
	return event->hw.flags & PERF_X86_EVENT_ALONE;
}

int intel_prec_dist_hw_config(struct perf_event *event)
{
	/* This sets the flag. A fork must not fail for what has changed since the open. */
	intel_pebs_constraints(event);
	if (!runs_alone(event) || event->parent)
		return 0;

	/* An event that needs all general counters has to ask for the PMU. */
	if (!event->group_leader->attr.exclusive)
		return -EINVAL;

	/* Like the any-thread bit, it reaches into the other thread. */
	return is_ht_workaround_enabled() ? perf_allow_cpu() : 0;
}

static bool has_prec_dist(struct cpu_hw_events *cpuc, int n)
{
	/* Only a real PMU counts its precise events. */
	if (!cpuc->is_fake && !cpuc->n_pebs)
		return false;

	for (int i = 0; i < n; i++) {
		if (runs_alone(cpuc->event_list[i]))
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

/* A task's events give way to the CPU's, equals take turns, and pinned events stay. */
enum rank { RANK_TASK, RANK_CPU, RANK_PINNED };

static enum rank rank_of(struct perf_event *event)
{
	if (event->group_leader->attr.pinned)
		return RANK_PINNED;

	return event->attach_state & PERF_ATTACH_TASK ? RANK_TASK : RANK_CPU;
}

/**
 * struct turn - one thread's part in passing the general counters to and fro
 * @asked: the sibling has an event that waits for them
 * @granted: the sibling has left them
 * @asker: the rank of the sibling's event
 * @leaving: this thread is being rescheduled without them
 * @next_request: until this local_clock(), this thread does not ask again
 * @keep_until: until this one, an event of equal rank asks in vain
 */
struct turn {
	struct irq_work	asked;
	struct irq_work	granted;
	enum rank	asker;
	bool		leaving;
	u64		next_request;
	u64		keep_until;
};

static void leave_counters(struct irq_work *work);
static void take_counters(struct irq_work *work);

static DEFINE_PER_CPU(struct turn, turns) = {
	.asked		= IRQ_WORK_INIT_HARD(leave_counters),
	.granted	= IRQ_WORK_INIT_HARD(take_counters),
};

/* Returns nr_cpu_ids if the sibling is offline. With interrupts off, it cannot go. */
static unsigned int sibling_cpu(void)
{
	int cpu = smp_processor_id();

	return cpumask_any_and_but(topology_sibling_cpumask(cpu), cpu_online_mask, cpu);
}

/* Turns of one length could fall in step with a thread's own rotation, and starve a group. */
static void change_turn(struct turn *turn)
{
	u64 now = local_clock();

	turn->keep_until = now + TICK_NSEC + hash_64(now, 32) % (3 * TICK_NSEC);
	perf_pmu_resched(this_cpu_read(cpu_hw_events.pmu));
}

static void take_counters(struct irq_work *work)
{
	change_turn(container_of(work, struct turn, granted));
}

static void leave_counters(struct irq_work *work)
{
	struct turn *turn = container_of(work, struct turn, asked);
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);
	enum rank holder = RANK_TASK, asker = READ_ONCE(turn->asker);
	unsigned int sibling = sibling_cpu();

	for (int i = 0; i < cpuc->n_events; i++) {
		if (cpuc->assign[i] < INTEL_PMC_IDX_FIXED)
			holder = max(holder, rank_of(cpuc->event_list[i]));
	}

	if (sibling >= nr_cpu_ids || holder > asker ||
	    (holder == asker && local_clock() < turn->keep_until))
		return;

	/* The groups that are refused now ask in their turn, from the multiplexing timer. */
	turn->leaving = true;
	change_turn(turn);
	turn->leaving = false;

	irq_work_queue_on(per_cpu_ptr(&turns.granted, sibling), sibling);
}

static void ask_for_counters(struct perf_event *event)
{
	enum rank rank = rank_of(event);
	unsigned int sibling = sibling_cpu();
	u64 now = local_clock();

	/* A pinned event cannot wait for the answer. A task may be refused at every switch. */
	if (rank == RANK_PINNED || sibling >= nr_cpu_ids || now < this_cpu_read(turns.next_request))
		return;

	this_cpu_write(turns.next_request, now + TICK_NSEC / 2);
	WRITE_ONCE(per_cpu(turns.asker, sibling), rank);
	irq_work_queue_on(per_cpu_ptr(&turns.asked, sibling), sibling);
}

static bool sibling_counts(struct cpu_hw_events *cpuc)
{
	for (int idx = 0; idx < INTEL_PMC_IDX_FIXED; idx++) {
		if (sibling_state(cpuc, idx) != INTEL_EXCL_UNUSED)
			return true;
	}
	return false;
}

static bool events_fit(struct cpu_hw_events *cpuc, int n)
{
	int assign[X86_PMC_IDX_MAX];

	return !x86_sched_assign(cpuc->sched, n, X86_SCHED_NO_LIMIT, false, assign);
}

static bool would_fit_without_sibling(struct cpu_hw_events *cpuc, int n)
{
	/* The HT workaround takes the counter away if the sibling's event corrupts it. */
	for (int i = 0; i < n; i++) {
		if (runs_alone(cpuc->event_list[i]))
			cpuc->sched[i].counters = BIT_ULL(PREC_DIST_COUNTER);
	}
	return events_fit(cpuc, n);
}

static void keep_to_fixed_counters(struct cpu_hw_events *cpuc, int n)
{
	for (int i = 0; i < n; i++)
		cpuc->sched[i].counters &= ~X86_SCHED_GENERAL;
}

void intel_prec_dist_narrow_counters(struct cpu_hw_events *cpuc, int n)
{
	bool would_fit;

	if (!cpuc->is_fake && this_cpu_read(turns.leaving)) {
		keep_to_fixed_counters(cpuc, n);
		return;
	}

	if (has_prec_dist(cpuc, n)) {
		/* Two events that run alone both need the same counter, and so clash anyway. */
		for (int i = 0; i < n; i++) {
			if (!runs_alone(cpuc->event_list[i]))
				cpuc->sched[i].counters &= ~X86_SCHED_GENERAL;
		}
		if (!sibling_counts(cpuc))
			return;
	} else if (sibling_state(cpuc, PREC_DIST_COUNTER) != INTEL_EXCL_ALONE) {
		return;
	}

	/* Disturb the sibling only if nothing else is in the way. */
	would_fit = !cpuc->is_fake && would_fit_without_sibling(cpuc, n);
	keep_to_fixed_counters(cpuc, n);
	if (would_fit && !events_fit(cpuc, n))
		ask_for_counters(cpuc->event_list[n - 1]);
}
