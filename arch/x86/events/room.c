// SPDX-License-Identifier: GPL-2.0-only
/*
 * Is there room for one more group? A quick guess, for the core to choose which of
 * its waiting groups are worth adding. It errs towards yes, and the matcher decides.
 */

#include <linux/perf_event.h>

#include "perf_event.h"

/* The counters that @event can cover. On the odd half of a pair, they are not a choice. */
static u64 reach(struct perf_event *event)
{
	u64 counters = event->hw.usable_counters & event->hw.dyn_constraint;

	return counters | counters << is_counter_pair(&event->hw);
}

/* This is done once for all the groups that are asked about, until an event comes or goes. */
static noinline void survey(struct cpu_hw_events *cpuc, struct x86_room *room)
{
	u64 opened;

	room->wanted = 0;
	for (int i = 0; i < cpuc->n_events; i++)
		room->wanted |= reach(cpuc->event_list[i]);

	room->vacant = ~cpuc->taken;
	if (hweight64(cpuc->taken & X86_SCHED_GENERAL) >= x86_general_counter_limit(cpuc))
		room->vacant &= ~X86_SCHED_GENERAL;

	/* An event that can move to an open counter opens its own. */
	room->open = room->vacant;
	for (opened = room->vacant & room->wanted; opened; room->open |= opened) {
		u64 next = 0;

		for (int i = 0; i < cpuc->n_events; i++) {
			struct perf_event *event = cpuc->event_list[i];

			if (reach(event) & opened)
				next |= x86_sched_occupies(is_counter_pair(&event->hw),
							   cpuc->assign[i]);
		}
		opened = next & ~room->open;
	}
	room->known = true;
}

/* Add @event to the group's tally. Returns false if it could get no counter even alone. */
static bool tally(struct perf_event *event, u64 open, u64 *wanted, int *needed)
{
	if (event->pmu != event->pmu_ctx->pmu || event->state <= PERF_EVENT_STATE_OFF)
		return true;

	*wanted |= reach(event);
	*needed += 1 + is_counter_pair(&event->hw);
	return reach(event) & open;
}

bool x86_pmu_may_fit(struct perf_event *leader)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);
	struct x86_room *room = &cpuc->room;
	struct perf_event *sibling;
	int needed = 0;
	u64 wanted;

	if (!room->known)
		survey(cpuc, room);

	wanted = room->wanted;
	if (!tally(leader, room->open, &wanted, &needed))
		return false;

	for_each_sibling_event(sibling, leader) {
		if (!tally(sibling, room->open, &wanted, &needed))
			return false;
	}

	return needed <= hweight64(room->vacant & wanted);
}
