// SPDX-License-Identifier: GPL-2.0-only
/*
 * A copy of what the PMU's registers hold.
 *
 * A write takes about a hundred cycles, and in a guest a VM exit. Most of those
 * in a context switch or a rotation would give a register the value that it has.
 */

#include <linux/perf_event.h>

#include <asm/tlbflush.h>

#include "perf_event.h"

atomic_t x86_shadow_generation __read_mostly;

/* Leave no select on for a counter that has stopped. */
static void turn_off_parked(struct cpu_hw_events *cpuc)
{
	u64 parked = cpuc->shadow.parked, fixed = 0;

	cpuc->shadow.parked = 0;
	for (; parked; parked &= parked - 1) {
		int idx = __ffs64(parked);

		if (idx < INTEL_PMC_IDX_FIXED)
			wrmsrq(x86_pmu_config_addr(idx), 0);
		else
			fixed |= intel_fixed_bits_by_idx(idx - INTEL_PMC_IDX_FIXED,
							 INTEL_FIXED_BITS_MASK);
	}

	if (fixed) {
		cpuc->fixed_ctrl_val &= ~fixed;
		cpuc->active_fixed_ctrl_val = cpuc->fixed_ctrl_val;
		wrmsrq(MSR_ARCH_PERFMON_FIXED_CTR_CTRL, cpuc->fixed_ctrl_val);
	}
}

/* Call this wherever the registers may change behind the back of this file. */
void x86_shadow_reset(struct cpu_hw_events *cpuc)
{
	struct x86_shadow *shadow = &cpuc->shadow;

	turn_off_parked(cpuc);

	shadow->generation = atomic_read(&x86_shadow_generation);
	shadow->lvtpc = false;
	memset64(shadow->select, X86_SHADOW_UNKNOWN, ARRAY_SIZE(shadow->select));
	memset64(shadow->count, X86_SHADOW_UNKNOWN, ARRAY_SIZE(shadow->count));
}

static bool has_parked(int cpu, void *unused)
{
	return READ_ONCE(per_cpu(cpu_hw_events, cpu).shadow.parked);
}

static void release_this_cpu(void *unused)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);

	perf_pmu_disable(cpuc->pmu);
	x86_shadow_reset(cpuc);
	perf_pmu_enable(cpuc->pmu);
}

/* Make idle counters look as others expect: off in the select, on in the global control. */
void x86_shadow_release(const struct cpumask *cpus)
{
	on_each_cpu_cond_mask(has_parked, release_this_cpu, NULL, true, cpus);
}

/* Somebody other than perf is about to write to an MSR of @cpu. */
void perf_before_foreign_wrmsr(int cpu)
{
	x86_shadow_release(cpumask_of(cpu));
}
EXPORT_SYMBOL_GPL(perf_before_foreign_wrmsr);

/* The write has been done. */
void perf_after_foreign_wrmsr(void)
{
	x86_shadow_expire();
}
EXPORT_SYMBOL_GPL(perf_after_foreign_wrmsr);

/*
 * An NMI can come between the store to the copy and the write. It cannot tell
 * which value the register has or will end up with, so it leaves no copy.
 */
void x86_write_select(int idx, u32 msr, u64 value)
{
	if (unlikely(in_nmi()))
		this_cpu_write(cpu_hw_events.shadow.select[idx], X86_SHADOW_UNKNOWN);
	else if (this_cpu_read(cpu_hw_events.shadow.select[idx]) != value)
		this_cpu_write(cpu_hw_events.shadow.select[idx], value);
	else
		return;

	wrmsrq(msr, value);
}

/* Is there no more to @event than one select, and one counter that only counts up? */
static bool is_plain(struct perf_event *event)
{
	return !event->attr.precise_ip &&
	       !(event->hw.flags & (PERF_X86_EVENT_PAIR | PERF_X86_EVENT_TOPDOWN |
				    PERF_X86_EVENT_ACR));
}

/**
 * x86_shadow_park() - stop an event by leaving its counter out of the global control
 * @event: the event, on a PMU that has such a control
 *
 * The next event on that counter is often the same, and finds its select ready.
 * An NMI must not park, as it may have interrupted a write to the global control.
 *
 * Return: false if the caller has to turn the select off.
 */
bool x86_shadow_park(struct perf_event *event)
{
	struct cpu_hw_events *cpuc = this_cpu_ptr(&cpu_hw_events);

	if (cpuc->enabled || in_nmi() || !is_plain(event))
		return false;

	cpuc->shadow.parked |= BIT_ULL(event->hw.idx);
	return true;
}

/* @event has been stopped and read, with the PMU disabled. */
void x86_shadow_note_count(struct cpu_hw_events *cpuc, struct perf_event *event)
{
	struct hw_perf_event *hwc = &event->hw;

	if ((x86_pmu.flags & PMU_FL_SHADOW) && is_plain(event))
		cpuc->shadow.count[hwc->idx] = local64_read(&hwc->prev_count) & x86_pmu.cntval_mask;
}

/*
 * An event that only counts can start from any value that is far from overflowing.
 * That value tells what others have counted, so user space must have no way to see
 * it: neither RDPMC nor the offset in a mapped page. A CPU-wide event would still
 * be running when a task that can use RDPMC comes along.
 */
static bool may_borrow(struct perf_event *event, u64 held)
{
	u64 left = -held & x86_pmu.cntval_mask;

	return held != X86_SHADOW_UNKNOWN && !is_sampling_event(event) &&
	       left > x86_pmu.max_period / 2 && left <= x86_pmu.max_period &&
	       (event->attach_state & PERF_ATTACH_TASK) &&
	       !READ_ONCE(event->rb) && !(cr4_read_shadow() & X86_CR4_PCE);
}

/* Have the counter of @event go on from @value, or from one that is as good. */
void x86_write_count(struct perf_event *event, u64 value)
{
	struct x86_shadow *shadow = &this_cpu_ptr(&cpu_hw_events)->shadow;
	struct hw_perf_event *hwc = &event->hw;
	u64 held = shadow->count[hwc->idx];

	shadow->count[hwc->idx] = X86_SHADOW_UNKNOWN;
	shadow->borrowed &= ~BIT_ULL(hwc->idx);
	local64_set(&hwc->prev_count, value);

	if (is_plain(event)) {
		if (held == (value & x86_pmu.cntval_mask))
			return;

		if (may_borrow(event, held)) {
			shadow->borrowed |= BIT_ULL(hwc->idx);
			local64_set(&hwc->prev_count, held);
			return;
		}
	}

	if (is_counter_pair(hwc)) {
		shadow->count[hwc->idx + 1] = X86_SHADOW_UNKNOWN;
		amd_pair_preload(hwc->idx, value);
	}

	wrmsrq(hwc->event_base, value & x86_pmu.cntval_mask);
}

/* RDPMC is about to be allowed. Give each event that has borrowed a value its own. */
void x86_shadow_unborrow(struct cpu_hw_events *cpuc)
{
	u64 borrowed = cpuc->shadow.borrowed;

	if (!borrowed)
		return;

	perf_pmu_disable(cpuc->pmu);
	for (; borrowed; borrowed &= borrowed - 1) {
		int idx = __ffs64(borrowed);
		struct perf_event *event = cpuc->events[idx];
		bool throttled = event->hw.state & PERF_HES_STOPPED;

		x86_pmu_stop(event, PERF_EF_UPDATE);
		cpuc->shadow.count[idx] = X86_SHADOW_UNKNOWN;
		x86_perf_event_set_period(event);
		if (!throttled)
			event->pmu->start(event, 0);
	}
	perf_pmu_enable(cpuc->pmu);
}
