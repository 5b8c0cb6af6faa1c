// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counting events that would program a counter alike use one.
 *
 * The first of them owns the counter, and is an event like any other to the rest
 * of the driver. The others follow it, and stay out of cpuc->event_list.
 *
 * Events join and leave with interrupts and the PMU disabled. An NMI can still
 * handle a late overflow or read an event, which is why the order of stores matters.
 */

#include <linux/hash.h>
#include <linux/perf_event.h>

#include "perf_event.h"
#include "share.h"

static DEFINE_PER_CPU(struct x86_share, x86_shares[X86_NR_SHARES]);

void x86_share_prepare_cpu(int cpu)
{
	per_cpu(cpu_hw_events, cpu).shares = per_cpu_ptr(&x86_shares[0], cpu);
}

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

/* Bring the total up to date. A stopped counter may be in the middle of a reload. */
static u64 read_total(struct x86_share *share)
{
	struct perf_event *owner = READ_ONCE(share->owner);

	if (!(READ_ONCE(owner->hw.state) & PERF_HES_STOPPED))
		x86_perf_event_update(owner);

	return local64_read(&share->total);
}

static void catch_up(struct perf_event *follower, struct x86_share *share)
{
	s64 seen = local64_read(&follower->hw.prev_count), total;

	do {
		total = read_total(share);
	} while (!local64_try_cmpxchg(&follower->hw.prev_count, &seen, total));

	local64_add(total - seen, &follower->count);
}

void x86_share_read(struct perf_event *event)
{
	struct x86_share *share = event->pmu_private;

	if (event == READ_ONCE(share->owner))
		read_total(share);
	else
		catch_up(event, share);
}

/* From here on, a read leaves the counter alone, and so does RDPMC. */
static void disown_counter(struct perf_event *event)
{
	WRITE_ONCE(event->hw.event_base, 0);
	event->hw.last_cpu = -1;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static struct x86_share *begin_share(struct cpu_hw_events *cpuc, struct perf_event *owner)
{
	int i = ffz(cpuc->shares_used);
	struct x86_share *share;

	if (i == X86_NR_SHARES)
		return NULL;

	__set_bit(i, &cpuc->shares_used);
	share = &cpuc->shares[i];
	share->owner = owner;
	for (i = 0; i < X86_NR_STANDINGS; i++)
		INIT_LIST_HEAD(&share->followers[i]);

	barrier();
	WRITE_ONCE(owner->pmu_private, share);
	return share;
}

/* The CPU's come first, and of those the last to leave when all do. NULL if there is none. */
static struct perf_event *find_heir(struct x86_share *share)
{
	for (int i = 0; i < X86_NR_STANDINGS; i++) {
		struct list_head *followers = &share->followers[i ^ X86_FILLING];

		if (!list_empty(followers))
			return list_first_entry(followers, struct perf_event, active_entry);
	}
	return NULL;
}

static void end_share_if_alone(struct cpu_hw_events *cpuc, struct x86_share *share)
{
	if (find_heir(share))
		return;

	WRITE_ONCE(share->owner->pmu_private, NULL);
	__clear_bit(share - cpuc->shares, &cpuc->shares_used);
}

static noinline bool follow(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	struct x86_share *share;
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
	if (!may_share(event))
		return false;

	share = owner->pmu_private ?: begin_share(cpuc, owner);
	if (!share)
		return false;

	list_add(&event->active_entry, &share->followers[cpuc->adding]);
	disown_counter(event);
	local64_set(&event->hw.prev_count, read_total(share));
	barrier();
	WRITE_ONCE(event->pmu_private, share);
	return true;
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

	if (may_have_equal(cpuc, event) && follow(cpuc, event))
		return 1;

	cpuc->config_hashes |= config_hash(event);
	return 0;
}

static void unfollow(struct perf_event *follower, struct x86_share *share)
{
	catch_up(follower, share);
	WRITE_ONCE(follower->pmu_private, NULL);
	list_del(&follower->active_entry);
	barrier();
}

/* Put @heir in the place of the owner, without a write to the counter if that can be. */
static void hand_over(struct cpu_hw_events *cpuc, struct x86_share *share, struct perf_event *heir)
{
	struct perf_event *owner = share->owner;
	struct hw_perf_event *from = &owner->hw, *to = &heir->hw;
	u64 raw;

	/* The NMI handler skips an inactive counter, so it cannot reload this one meanwhile. */
	__clear_bit(from->idx, cpuc->active_mask);
	barrier();
	unfollow(heir, share);

	raw = local64_read(&from->prev_count);
	local64_set(&to->prev_count, raw);
	to->idx = from->idx;
	to->last_cpu = from->last_cpu;
	to->last_tag = from->last_tag;
	to->config_base = from->config_base;
	to->event_base_rdpmc = from->event_base_rdpmc;
	to->state = from->state;
	barrier();
	WRITE_ONCE(to->event_base, from->event_base);
	WRITE_ONCE(owner->pmu_private, NULL);
	WRITE_ONCE(share->owner, heir);
	WRITE_ONCE(heir->pmu_private, share);
	disown_counter(owner);

	for (int i = 0; i < cpuc->n_events; i++) {
		if (cpuc->event_list[i] == owner)
			cpuc->event_list[i] = heir;
	}
	cpuc->events[to->idx] = heir;
	barrier();
	__set_bit(to->idx, cpuc->active_mask);

	/* A task must not find another context's count there. And an overflow needs its reload. */
	if (heir->ctx != owner->ctx || to->config != from->config ||
	    !(raw & BIT_ULL(x86_pmu.cntval_bits - 1))) {
		heir->pmu->stop(heir, PERF_EF_UPDATE);
		heir->pmu->start(heir, PERF_EF_RELOAD);
	}
}

/* Remove @event, which shares a counter. Returns false if the caller still has to. */
bool x86_share_leave(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	struct x86_share *share = event->pmu_private;

	/* The owner's group was refused. Its followers are of that group, and leave too. */
	if (event == share->owner && (cpuc->txn_flags & PERF_PMU_TXN_ADD))
		return false;

	if (event == share->owner)
		hand_over(cpuc, share, find_heir(share));
	else
		unfollow(event, share);

	end_share_if_alone(cpuc, share);
	perf_event_update_userpage(event);
	return true;
}

static void unshare(void *info)
{
	struct perf_event *event = info;

	if (event->oncpu == smp_processor_id() && event->pmu_private)
		perf_pmu_resched(event->pmu);
}

/* @event has just been mapped, and may be running. */
void x86_share_mapped(struct perf_event *event)
{
	int cpu;

	if (!(event->event_caps & PERF_EV_CAP_SHARE))
		return;

	/* Either follow() sees event->rb, or this sees event->oncpu. */
	smp_mb();
	cpu = READ_ONCE(event->oncpu);
	if (cpu >= 0)
		smp_call_function_single(cpu, unshare, event, true);
}

/* The driver does not hear of a group that is closed while it waits, but the core does. */
static bool cpu_group_waits(struct cpu_hw_events *cpuc)
{
	return cpuc->cpu_group_refused &&
	       (*this_cpu_ptr(cpuc->pmu->cpu_pmu_context))->epc.rotate_necessary;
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

	for (unsigned long used = cpuc->shares_used; used; used &= used - 1) {
		struct x86_share *share = &cpuc->shares[__ffs(used)];

		saved += is_cpu_wide(leader) ? max(nr_cpu_wide(share->owner) - 1, 0) :
					       nr_followers(share, X86_CPU_IN_TURN);
	}
	return saved ? max(saved - nr_borrowed(cpuc), 0) : 0;
}

/* The flexible events of the cgroup that has most. The tree has a cgroup's groups in a row. */
static int most_of_a_cgroup(struct perf_event_context *ctx, struct pmu *pmu)
{
	struct rb_node *node;
	void *cgroup = NULL;
	int nr = 0, most = 0;

	for (node = rb_first(&ctx->flexible_groups.tree); node; node = rb_next(node)) {
		struct perf_event *leader = rb_entry(node, struct perf_event, group_node);

		if (leader->pmu_ctx->pmu != pmu || !cgroup_of(leader))
			continue;

		nr = (cgroup_of(leader) == cgroup ? nr : 0) + 1 + leader->nr_siblings;
		cgroup = cgroup_of(leader);
		most = max(most, nr);
	}
	return most;
}

/*
 * Are there so few kinds of event in the CPU's context that sharing lets all its groups run?
 * If it let a CPU-wide group run in some cgroups only, that group's scaled count would be
 * biased. So with cgroups, the turn must have room for each kind beside the cgroup's own.
 */
static bool has_few_kinds(struct perf_event_context *ctx, struct pmu *pmu)
{
	int kinds = 0, pinned = 0, most_siblings = 0;
	bool cgroups = false, exclusive = false;
	struct perf_event *event;
	u64 hashes = 0, pair_hashes = 0;

	list_for_each_entry(event, &ctx->event_list, event_entry) {
		if (event->pmu != pmu)
			continue;

		cgroups |= !is_cpu_wide(event);
		exclusive |= event->group_leader->attr.exclusive;
		most_siblings = max(most_siblings, event->group_leader->nr_siblings);
		if (event->group_leader->attr.pinned)
			pinned++;
		else if (may_share(event))
			hashes |= config_hash(event);
		else
			kinds += !is_topdown_event(event);

		if (is_counter_pair(&event->hw))
			pair_hashes |= config_hash(event);
	}

	kinds += hweight64(hashes) + hweight64(pair_hashes);
	if (cgroups)
		kinds += most_of_a_cgroup(ctx, pmu) + most_siblings + pinned;

	/* A fixed counter is likely to take one of them. */
	return !exclusive && kinds <= x86_pmu_num_counters(pmu) + !!x86_pmu_num_counters_fixed(pmu);
}

/* pmu::room_by_sharing() */
int x86_share_room(struct perf_event *leader)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);
	int room;

	if (is_task_event(leader))
		return room_for_task(cpuc, leader);

	if (cpuc->kinds_generation != leader->ctx->generation) {
		cpuc->kinds_generation = leader->ctx->generation;
		cpuc->few_kinds = has_few_kinds(leader->ctx, cpuc->pmu);
	}

	room = cpuc->few_kinds ? find_room(cpuc, leader, nr_to_lend(cpuc, leader)) : -ENOSPC;
	cpuc->cpu_group_refused |= room <= 0;
	return room;
}
