// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which events share a counter, and which groups may run on the counters that this saves.
 *
 * A group is in its turn if it would be running without sharing. Any other fills, and
 * must take nothing from those. Documentation/arch/x86/shared-counters.rst has the rules.
 */

#include <linux/hash.h>
#include <linux/perf_event.h>

#include "perf_event.h"
#include "share.h"

/* Only an event that is no more than a select and a counter can share them. */
void x86_share_init_event(struct perf_event *event)
{
	if (x86_pmu.schedule_events != x86_schedule_events ||
	    event->attr.precise_ip || has_branch_stack(event) ||
	    event->hw.extra_reg.idx != EXTRA_REG_NONE ||
	    (event->hw.flags & PERF_X86_EVENT_EXCL) || is_topdown_event(event) ||
	    event->attr.config2 /* auto counter reload */)
		event->event_caps &= ~PERF_EV_CAP_SHARE;
}

static bool is_task_event(struct perf_event *event)
{
	return event->attach_state & PERF_ATTACH_TASK;
}

static void *cgroup_of(struct perf_event *event)
{
#ifdef CONFIG_CGROUP_PERF
	return event->cgrp;
#else
	return NULL;
#endif
}

static bool is_cpu_wide(struct perf_event *event)
{
	return !is_task_event(event) && !cgroup_of(event);
}

/* A mapped event is read with RDPMC, so the counter has to hold its count alone. */
static bool may_share(struct perf_event *event)
{
	return (event->group_leader->group_caps & PERF_EV_CAP_SHARE) && !READ_ONCE(event->rb);
}

static bool count_alike(struct perf_event *a, struct perf_event *b)
{
	return !((a->hw.config ^ b->hw.config) & ~ARCH_PERFMON_EVENTSEL_RDPMC_USER_DISABLE) &&
	       is_counter_pair(&a->hw) == is_counter_pair(&b->hw) &&
	       a->attr.exclude_host == b->attr.exclude_host &&
	       a->attr.exclude_guest == b->attr.exclude_guest;
}

static u64 config_hash(struct perf_event *event)
{
	return BIT_ULL(hash_32(event->hw.config, 6));
}

/* Most events have no equal on the PMU, and this finds that out without a search. */
static __always_inline bool may_have_equal(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	if (!cpuc->config_hashes) {
		for (int i = 0; i < cpuc->n_events; i++)
			cpuc->config_hashes |= config_hash(cpuc->event_list[i]);
	}
	return cpuc->config_hashes & config_hash(event);
}

/* The CPU-wide events that keep the counter of @owner on: itself, and those in their turn. */
static int nr_cpu_wide(struct perf_event *owner)
{
	struct x86_share *share = owner->pmu_private;
	struct perf_event *follower;
	int nr = is_cpu_wide(owner);

	if (share) {
		list_for_each_entry(follower, &share->followers[X86_CPU_IN_TURN], active_entry)
			nr += is_cpu_wide(follower);
	}
	return nr;
}

/* Scaling assumes that whether @event runs does not depend on a task or a cgroup within it. */
static bool may_follow(struct perf_event *event, struct perf_event *owner, bool filling)
{
	if (is_task_event(event))
		return true;

	return !is_task_event(owner) && (!filling || !is_cpu_wide(event) || nr_cpu_wide(owner));
}

static struct perf_event *find_owner(struct cpu_hw_events *cpuc, struct perf_event *event,
				     bool filling)
{
	for (int i = 0; i < cpuc->n_events; i++) {
		struct perf_event *owner = cpuc->event_list[i];

		if (count_alike(owner, event) && may_share(owner) &&
		    may_follow(event, owner, filling))
			return owner;
	}
	return NULL;
}

static noinline bool follow(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	struct perf_event *owner;

	/* Under the HT workaround, the sibling could take a counter that is only reserved. */
	if (!(cpuc->txn_flags & PERF_PMU_TXN_ADD) ||
	    (is_ht_workaround_enabled() && !(cpuc->adding & X86_FILLING)))
		return false;

	/* Nobody gains if the CPU's list has too many kinds of event to fill a turn. */
	if (cpuc->adding == X86_CPU_IN_TURN && !cpuc->few_kinds &&
	    cpuc->kinds_generation == event->ctx->generation)
		return false;

	owner = find_owner(cpuc, event, cpuc->adding & X86_FILLING);
	if (!owner)
		return false;

	/* Orders the store to event->oncpu before the load of event->rb, see x86_share_mapped(). */
	smp_mb();
	return may_share(event) && x86_share_follow(cpuc, event, owner);
}

static int nr_followers(struct x86_share *share, enum x86_standing standing)
{
	return list_count_nodes(&share->followers[standing]);
}

static int nr_all_followers(struct cpu_hw_events *cpuc, enum x86_standing standing)
{
	int nr = 0;

	for (unsigned long used = cpuc->shares_used; used; used &= used - 1)
		nr += nr_followers(&cpuc->shares[__ffs(used)], standing);
	return nr;
}

/* The counters of the CPU's groups that fill */
static int nr_borrowed(struct cpu_hw_events *cpuc)
{
	int nr = 0;

	for (int i = 0; i < cpuc->n_events; i++) {
		struct perf_event *event = cpuc->event_list[i];

		nr += event->group_leader->fills && !is_task_event(event);
	}
	return nr;
}

/* The counters that the CPU's followers reserve, and that nobody has borrowed */
static int nr_idle(struct cpu_hw_events *cpuc)
{
	int saved = nr_all_followers(cpuc, X86_CPU_IN_TURN);

	/* The CPU's groups that fill come after all those in their turn. */
	if (!saved || cpuc->adding == X86_CPU_IN_TURN)
		return saved;

	return max(saved - nr_borrowed(cpuc), 0);
}

/* As in collect_event(), where the followers would count if they did not share. */
static bool all_are_reserved(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	return !is_metric_event(event) &&
	       cpuc->n_events + nr_idle(cpuc) + nr_all_followers(cpuc, X86_TASK_IN_TURN) >=
	       x86_pmu_num_counters(cpuc->pmu) + x86_pmu_num_counters_fixed(cpuc->pmu) +
	       cpuc->n_metric;
}

/* Returns 1 if @event now follows, 0 if it needs a counter of its own, or an error. */
int x86_share_add(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	cpuc->adding = (is_task_event(event) ? X86_TASK_IN_TURN : X86_CPU_IN_TURN) |
		       event->group_leader->fills;

	/* The CPU's groups always go on together, and so are about to be tried anew. */
	if (cpuc->adding == X86_CPU_IN_TURN)
		cpuc->cpu_group_refused = false;

	cpuc->nr_vacant = -1;
	if (cpuc->shares_used && !(cpuc->adding & X86_FILLING) && all_are_reserved(cpuc, event))
		return -EINVAL;

	if (!may_share(event))
		return 0;

	if (may_have_equal(cpuc, event) && follow(cpuc, event))
		return 1;

	cpuc->config_hashes |= config_hash(event);
	return 0;
}

static struct perf_cpu_pmu_context *this_cpu_context(struct cpu_hw_events *cpuc)
{
	return *this_cpu_ptr(cpuc->pmu->cpu_pmu_context);
}

/* The driver does not hear of a group that is closed while it waits, but the core does. */
static bool cpu_group_waits(struct cpu_hw_events *cpuc)
{
	return cpuc->cpu_group_refused && this_cpu_context(cpuc)->epc.rotate_necessary;
}

/* What the CPU's groups save is not left over while one of them waits. */
int x86_share_nr_withheld(struct cpu_hw_events *cpuc)
{
	return cpuc->shares_used && cpu_group_waits(cpuc) ? nr_idle(cpuc) : 0;
}

/**
 * x86_share_describe() - tell the scheduler what sharing changes
 * @cpuc: has the events from @n0 up to @n described in sched[]
 * @n0: the first event of the group that is being added
 * @n: the number of events that need a counter
 *
 * A group is in its turn only if it would fit without sharing. So the followers
 * that are in theirs are placed too, although their counters stay idle.
 *
 * Return: the number of entries in sched[].
 */
int x86_share_describe(struct cpu_hw_events *cpuc, int n0, int n)
{
	u64 general = hybrid(cpuc->pmu, cntr_mask64);
	struct x86_sched_event *sched = cpuc->sched;
	int borrowed, end = n;

	/* A borrower has to fit wherever a task's events would push the lender. */
	for (int i = n0; i < n && cpuc->adding == X86_CPU_FILLING; i++) {
		if (sched[i].pair || (general & ~sched[i].counters))
			sched[i].counters = 0;
	}
	if (cpuc->adding & X86_FILLING)
		return n;

	borrowed = cpuc->adding == X86_TASK_IN_TURN ? nr_borrowed(cpuc) : 0;
	for (int i = 0; i < n; i++) {
		struct x86_share *share = cpuc->event_list[i]->pmu_private;
		int nr, lent;

		if (!share)
			continue;

		nr = nr_followers(share, X86_CPU_IN_TURN);
		lent = min(nr, borrowed);
		borrowed -= lent;
		nr += nr_followers(share, X86_TASK_IN_TURN) - lent;

		while (nr-- && end < X86_PMC_IDX_MAX) {
			/* For whoever reports a clash */
			cpuc->event_list[end] = share->owner;
			sched[end++] = (struct x86_sched_event){
				.counters	= cpuc->event_constraint[i]->idxmsk64 & general,
				.last		= -1,
				.pair		= is_counter_pair(&share->owner->hw),
			};
		}
	}
	return end;
}

/*
 * Each follower adds to the time of a switch. A task's long list would pay for many in
 * each switch, and still take turns.
 */
#define MOST_FILLING		32
#define LONG_LIST		32
#define MOST_FILLING_OF_LONG	4

static bool is_crowded(struct perf_event *owner, struct perf_event *event)
{
	struct x86_share *share = owner->pmu_private;

	if (!share)
		return false;

	if (!is_task_event(event))
		return nr_followers(share, X86_CPU_FILLING) >= MOST_FILLING;

	return nr_followers(share, X86_TASK_FILLING) >=
	       (event->pmu_ctx->nr_events > LONG_LIST ? MOST_FILLING_OF_LONG : MOST_FILLING);
}

/* The member after @event in the group of @leader, or NULL. */
static struct perf_event *next_member(struct perf_event *event, struct perf_event *leader)
{
	event = list_next_entry(event, sibling_list);
	return event == leader ? NULL : event;
}

static bool needs_counter(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	return event->pmu == cpuc->pmu && event->state > PERF_EVENT_STATE_OFF;
}

/* Can the group run with no more than @spare counters of its own? */
static noinline int find_room(struct cpu_hw_events *cpuc, struct perf_event *leader, int spare)
{
	struct perf_event *event, *owner;
	bool sharing = cpuc->shares_used;

	if (READ_ONCE((leader->parent ?: leader)->cannot_fill))
		spare = 0;

	for (event = leader; event; event = next_member(event, leader)) {
		if (!needs_counter(cpuc, event))
			continue;

		owner = may_share(event) ? find_owner(cpuc, event, true) : NULL;
		if (owner && is_crowded(owner, event))
			return -ENOSPC;

		/* Behind a CPU that takes turns, a task's flexible events take turns too. */
		if (owner && (!is_task_event(owner) || owner->group_leader->attr.pinned ||
			      !cpu_group_waits(cpuc)))
			sharing = true;
		else if (--spare < 0)
			return 0;
	}
	return sharing;
}

/* A task comes last, so it may have every vacant counter, unless a group of the CPU waits. */
static int room_for_task(struct cpu_hw_events *cpuc, struct perf_event *leader)
{
	struct perf_event *event;
	int spare;

	if (cpuc->nr_vacant < 0) {
		spare = cpu_group_waits(cpuc) ? 0 : cpuc->pmu->nr_vacant(cpuc->pmu);
		cpuc->nr_vacant = max(spare, 0);
	}

	/* This runs for many groups in each switch, so rule most out by their hashes. */
	spare = cpuc->nr_vacant;
	for (event = leader; event; event = next_member(event, leader)) {
		if (!may_have_equal(cpuc, event) && needs_counter(cpuc, event) && --spare < 0)
			return 0;
	}
	return find_room(cpuc, leader, cpuc->nr_vacant);
}

/*
 * Of k equal events, k - 1 would be on general counters, which a group that fills may
 * borrow. A CPU-wide one must not run on account of a cgroup's events.
 */
static int nr_to_lend(struct cpu_hw_events *cpuc, struct perf_event *leader)
{
	int saved = 0;

	if (!may_share(leader))
		return 0;

	if (!is_cpu_wide(leader))
		return nr_idle(cpuc);

	for (unsigned long used = cpuc->shares_used; used; used &= used - 1)
		saved += max(nr_cpu_wide(cpuc->shares[__ffs(used)].owner) - 1, 0);

	return saved ? max(saved - nr_borrowed(cpuc), 0) : 0;
}

/* What the groups of a CPU's context need of its counters, if equal events share. */
struct demand {
	u64 hashes, pair_hashes;
	int unshared, pinned, most_siblings;
	/* The flexible events of the latest cgroup, and of the one that has most */
	void *cgroup;
	int in_cgroup, most_in_cgroup;
	/* What runs beside the CPU's flexible groups depends on the task. */
	bool varies;
};

static void add_group(struct demand *demand, struct perf_event *leader)
{
	struct perf_event *event;

	if (cgroup_of(leader) != demand->cgroup)
		demand->in_cgroup = 0;
	demand->cgroup = cgroup_of(leader);
	demand->varies |= !is_cpu_wide(leader);
	demand->most_siblings = max(demand->most_siblings, leader->nr_siblings);

	for (event = leader; event; event = next_member(event, leader)) {
		if (event->pmu != leader->pmu_ctx->pmu)
			continue;

		if (leader->attr.pinned)
			demand->pinned++;
		else if (may_share(event))
			demand->hashes |= config_hash(event);
		else
			demand->unshared += !is_topdown_event(event);

		if (is_counter_pair(&event->hw))
			demand->pair_hashes |= config_hash(event);
		demand->in_cgroup += demand->cgroup && !leader->attr.pinned;
	}
	demand->most_in_cgroup = max(demand->most_in_cgroup, demand->in_cgroup);
}

/* The tree has the CPU-wide groups first, and those of a cgroup in a row. */
static bool demand_fits(struct demand *demand, struct perf_event_groups *groups, struct pmu *pmu)
{
	/* A fixed counter is likely to take one of the events. */
	int counters = x86_pmu_num_counters(pmu) + !!x86_pmu_num_counters_fixed(pmu);

	for (struct rb_node *node = rb_first(&groups->tree); node; node = rb_next(node)) {
		struct perf_event *leader = rb_entry(node, struct perf_event, group_node);
		int nr;

		if (leader->pmu_ctx->pmu != pmu)
			continue;

		add_group(demand, leader);
		nr = demand->unshared + hweight64(demand->hashes) + hweight64(demand->pair_hashes);
		if (demand->varies)
			nr += demand->most_in_cgroup + demand->most_siblings + demand->pinned;
		if (nr > counters || leader->attr.exclusive)
			return false;
	}
	return true;
}

/* Each open and close is followed by a walk over the CPU's events, with interrupts off. */
#define MOST_CPU_EVENTS	256

/*
 * Are there so few kinds of event in the CPU's context that sharing lets all its groups run?
 * If it let a CPU-wide group run under some tasks only, that group's scaled count would be
 * biased. So the turn must also have room for what any cgroup or task puts ahead of them.
 */
static bool has_few_kinds(struct cpu_hw_events *cpuc, struct perf_event_context *ctx)
{
	struct demand demand = {
		.pinned = cpuc->most_pinned_of_task,
		.varies = cpuc->most_pinned_of_task,
	};

	return ctx->nr_events <= MOST_CPU_EVENTS &&
	       demand_fits(&demand, &ctx->pinned_groups, cpuc->pmu) &&
	       demand_fits(&demand, &ctx->flexible_groups, cpuc->pmu);
}

static int nr_pinned_of_task(struct cpu_hw_events *cpuc)
{
	struct perf_event_pmu_context *epc = this_cpu_context(cpuc)->task_epc;
	struct perf_event *leader, *event;
	int nr = 0;

	if (!epc)
		return 0;

	list_for_each_entry(leader, &epc->pinned_active, active_list) {
		for (event = leader; event; event = next_member(event, leader))
			nr += needs_counter(cpuc, event) ? 1 + is_counter_pair(&event->hw) : 0;
	}
	return nr;
}

static void update_few_kinds(struct cpu_hw_events *cpuc, struct perf_event_context *ctx)
{
	int pinned = nr_pinned_of_task(cpuc);

	if (cpuc->kinds_generation == ctx->generation && pinned <= cpuc->most_pinned_of_task)
		return;

	/* While the CPU keeps its events, another task like the last may well come. */
	if (!atomic_read(&cpuc->pmu->nr_task_contexts))
		cpuc->most_pinned_of_task = 0;

	cpuc->most_pinned_of_task = max(cpuc->most_pinned_of_task, pinned);
	cpuc->kinds_generation = ctx->generation;
	cpuc->few_kinds = has_few_kinds(cpuc, ctx);
}

/* pmu::room_by_sharing() */
int x86_share_room(struct perf_event *leader)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);
	int room;

	if (is_task_event(leader))
		return room_for_task(cpuc, leader);

	update_few_kinds(cpuc, leader->ctx);
	room = cpuc->few_kinds ? find_room(cpuc, leader, nr_to_lend(cpuc, leader)) : -ENOSPC;
	cpuc->cpu_group_refused |= room <= 0;
	return room;
}
