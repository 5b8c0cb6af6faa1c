/* SPDX-License-Identifier: GPL-2.0-only */
/* What the PMU's registers hold. See Documentation/arch/x86/pmu-registers.rst. */
#ifndef _X86_EVENTS_SHADOW_H
#define _X86_EVENTS_SHADOW_H

#include <linux/atomic.h>
#include <linux/types.h>

#include <asm/perf_event.h>

struct cpu_hw_events;
struct cpumask;
struct perf_event;

/* No select and no counter can hold this. */
#define X86_SHADOW_UNKNOWN	(~0ULL)

/**
 * struct x86_shadow - what one CPU's registers hold, so that they are not written in vain
 * @generation: x86_shadow_generation, when the rest was last reset
 * @lvtpc: the LVTPC delivers an NMI
 * @clear_dirty: perf_clear_dirty_counters() is due when the PMU is enabled
 * @parked: stopped counters whose select is still on. The global control has them off.
 * @borrowed: counters whose event went on from the value that another had left
 * @select: the event select of each general counter
 * @count: the value of each counter that is standing still
 */
struct x86_shadow {
	int	generation;
	bool	lvtpc;
	bool	clear_dirty;
	u64	parked;
	u64	borrowed;
	u64	select[X86_PMC_IDX_MAX];
	u64	count[X86_PMC_IDX_MAX];
};

extern atomic_t x86_shadow_generation;

void x86_shadow_reset(struct cpu_hw_events *cpuc);
void x86_shadow_release(const struct cpumask *cpus);
bool x86_shadow_park(struct perf_event *event);
void x86_write_select(int idx, u32 msr, u64 value);
void x86_shadow_note_count(struct cpu_hw_events *cpuc, struct perf_event *event);
void x86_write_count(struct perf_event *event, u64 value);
void x86_shadow_unborrow(struct cpu_hw_events *cpuc);

/* Have every CPU reset its copy when it next disables its PMU. */
static inline void x86_shadow_expire(void)
{
	atomic_inc(&x86_shadow_generation);
}

#endif /* _X86_EVENTS_SHADOW_H */
