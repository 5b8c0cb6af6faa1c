// SPDX-License-Identifier: GPL-2.0-only
/*
 * How several events count on one counter. share_sched.c decides which do.
 *
 * The first of them owns the counter, and is an event like any other to the rest
 * of the driver. The others follow it, and stay out of cpuc->event_list.
 *
 * Events join and leave with interrupts and the PMU disabled. An NMI can still
 * handle a late overflow or read an event, which is why the order of stores matters.
 */

#include <linux/perf_event.h>

#include "perf_event.h"
#include "share.h"

static DEFINE_PER_CPU(struct x86_share, x86_shares[X86_NR_SHARES]);

void x86_share_prepare_cpu(int cpu)
{
	per_cpu(cpu_hw_events, cpu).shares = per_cpu_ptr(&x86_shares[0], cpu);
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

/* Let @event count what the counter of @owner does from now on. */
bool x86_share_follow(struct cpu_hw_events *cpuc, struct perf_event *event,
		      struct perf_event *owner)
{
	struct x86_share *share = owner->pmu_private ?: begin_share(cpuc, owner);

	if (!share)
		return false;

	list_add(&event->active_entry, &share->followers[cpuc->adding]);
	disown_counter(event);
	local64_set(&event->hw.prev_count, read_total(share));
	barrier();
	WRITE_ONCE(event->pmu_private, share);
	return true;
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

	/* Either x86_share_add() sees event->rb, or this sees event->oncpu. */
	smp_mb();
	cpu = READ_ONCE(event->oncpu);
	if (cpu >= 0)
		smp_call_function_single(cpu, unshare, event, true);
}
