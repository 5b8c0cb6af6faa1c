/* SPDX-License-Identifier: GPL-2.0-only */
/* Equal events on one counter. See Documentation/arch/x86/shared-counters.rst. */
#ifndef _X86_EVENTS_SHARE_H
#define _X86_EVENTS_SHARE_H

#include <linux/perf_event.h>

struct cpu_hw_events;

/* A follower that is in its turn reserves the counter that it would have without sharing. */
enum x86_standing {
	X86_CPU_IN_TURN,
	X86_CPU_FILLING,
	X86_TASK_IN_TURN,
	X86_TASK_FILLING,
	X86_NR_STANDINGS,
};

#define X86_FILLING	1

/**
 * struct x86_share - a counter that several events use, and their pmu_private
 * @owner: the one of them that is in cpuc->event_list
 * @total: all that the counter has counted. No reset or exchange of a count touches it.
 * @followers: the others, newest first. Their prev_count is the @total that they last saw.
 */
struct x86_share {
	struct perf_event	*owner;
	local64_t		total;
	struct list_head	followers[X86_NR_STANDINGS];
};

#define X86_NR_SHARES	16

/* share.c */
void x86_share_prepare_cpu(int cpu);
bool x86_share_follow(struct cpu_hw_events *cpuc, struct perf_event *event,
		      struct perf_event *owner);
bool x86_share_leave(struct cpu_hw_events *cpuc, struct perf_event *event);
void x86_share_read(struct perf_event *event);
void x86_share_mapped(struct perf_event *event);

/* share_sched.c */
void x86_share_init_event(struct perf_event *event);
int x86_share_add(struct cpu_hw_events *cpuc, struct perf_event *event);
int x86_share_describe(struct cpu_hw_events *cpuc, int n0, int n);
int x86_share_nr_withheld(struct cpu_hw_events *cpuc);
int x86_share_room(struct perf_event *leader);

/* The counter of @event has counted @delta more. */
static inline void x86_share_count(struct perf_event *event, u64 delta)
{
	struct x86_share *share = READ_ONCE(event->pmu_private);

	if (share)
		local64_add(delta, &share->total);
}

#endif /* _X86_EVENTS_SHARE_H */
