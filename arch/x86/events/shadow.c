// SPDX-License-Identifier: GPL-2.0-only
/*
 * A copy of what the PMU's registers hold.
 *
 * A write takes about a hundred cycles, and in a guest a VM exit. Most of those
 * in a context switch or a rotation would give a register the value that it has.
 */

#include <linux/perf_event.h>

#include "perf_event.h"

/* No select and no counter can hold this. */
#define UNKNOWN		(~0ULL)

/**
 * struct x86_shadow - what one CPU's registers hold, so that they are not written in vain
 * @newest: the copy was last reset after the event with this ID had been opened
 * @parked: stopped counters whose select is still on. The global control has them off.
 * @parked_by: for each of those, the ID of the event that left it
 * @select: the event select of each general counter
 * @count: the value of each counter that is standing still
 */
struct x86_shadow {
	u64	newest;
	u64	parked;
	u64	parked_by[X86_PMC_IDX_MAX];
	u64	select[X86_PMC_IDX_MAX];
	u64	count[X86_PMC_IDX_MAX];
};

static DEFINE_PER_CPU(struct x86_shadow, x86_shadow);

/* The event that was opened, of which @event may be an inherited copy. */
static struct perf_event *primary(struct perf_event *event)
{
	return event->parent ?: event;
}

static void turn_off(u64 counters)
{
	for (u64 left = counters & X86_SCHED_GENERAL; left; left &= left - 1)
		wrmsrq(x86_pmu_config_addr(__ffs64(left)), 0);

	if (counters & ~X86_SCHED_GENERAL)
		x86_pmu.turn_off_fixed(counters >> INTEL_PMC_IDX_FIXED);
}

/* Call this wherever others may change or look at this CPU's registers. */
void x86_shadow_reset(void)
{
	struct x86_shadow *shadow = this_cpu_ptr(&x86_shadow);

	turn_off(shadow->parked);
	shadow->parked = 0;
	memset64(shadow->select, UNKNOWN, ARRAY_SIZE(shadow->select));
	memset64(shadow->count, UNKNOWN, ARRAY_SIZE(shadow->count));
}

/* Have @cpu reset its copy before it next starts an event. */
void x86_shadow_expire(int cpu)
{
	WRITE_ONCE(per_cpu(x86_shadow.newest, cpu), 0);
}

/*
 * @event is about to start. It has to count whatever a module or the firmware had
 * done to the registers before it was opened, so it trusts no copy that is older.
 */
void x86_shadow_verify(struct perf_event *event)
{
	u64 id = primary(event)->id;

	if (likely(id <= this_cpu_read(x86_shadow.newest)) ||
	    in_nmi() || this_cpu_read(cpu_hw_events.enabled))
		return;

	this_cpu_write(x86_shadow.newest, id);
	x86_shadow_reset();
}

/* Somebody other than perf is about to write to an MSR of @cpu. */
void perf_before_foreign_wrmsr(int cpu)
{
	x86_shadow_release(cpu);
}
EXPORT_SYMBOL_GPL(perf_before_foreign_wrmsr);

/* Somebody other than perf has written to an MSR of @cpu. */
void perf_after_foreign_wrmsr(int cpu)
{
	x86_shadow_expire(cpu);
}
EXPORT_SYMBOL_GPL(perf_after_foreign_wrmsr);

/*
 * An NMI can come between the store to the copy and the write. It cannot tell
 * which value the register has or will end up with, so it leaves no copy.
 */
void x86_write_select(int idx, u32 msr, u64 value)
{
	if (unlikely(in_nmi()))
		this_cpu_write(x86_shadow.select[idx], UNKNOWN);
	else if (this_cpu_read(x86_shadow.select[idx]) != value)
		this_cpu_write(x86_shadow.select[idx], value);
	else
		return;

	wrmsrq(msr, value);
}

/* @event has been stopped and read, with the PMU disabled. */
void x86_shadow_note_count(struct perf_event *event)
{
	struct hw_perf_event *hwc = &event->hw;

	if ((x86_pmu.flags & PMU_FL_KEEPS_COUNT) && is_plain_event(event))
		this_cpu_write(x86_shadow.count[hwc->idx],
			       local64_read(&hwc->prev_count) & x86_pmu.cntval_mask);
}

/* Counter @idx runs, or has been written in some other way. */
void x86_shadow_forget_count(int idx)
{
	this_cpu_write(x86_shadow.count[idx], UNKNOWN);
}

void x86_write_count(struct perf_event *event, u64 value)
{
	struct hw_perf_event *hwc = &event->hw;
	u64 held = this_cpu_read(x86_shadow.count[hwc->idx]);

	x86_shadow_forget_count(hwc->idx);
	if (held != value || !is_plain_event(event))
		wrmsrq(hwc->event_base, value);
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
	int idx = event->hw.idx;

	if (this_cpu_read(cpu_hw_events.enabled) || in_nmi() || !is_plain_event(event))
		return false;

	/* An event loses its owner when it is closed, and then will not be back. */
	if (!READ_ONCE(primary(event)->owner))
		return false;

	this_cpu_write(x86_shadow.parked_by[idx], primary(event)->id);
	this_cpu_or(x86_shadow.parked, BIT_ULL(idx));
	return true;
}

/* Counter @idx is about to run. Returns true if the global control leaves it out. */
bool x86_shadow_start(int idx)
{
	x86_shadow_forget_count(idx);

	if (!(x86_shadow_parked() & BIT_ULL(idx)))
		return false;

	this_cpu_and(x86_shadow.parked, ~BIT_ULL(idx));
	return true;
}

/* The counters that the driver has to leave out of the global control. */
u64 x86_shadow_parked(void)
{
	return this_cpu_read(x86_shadow.parked);
}

static void release_this_cpu(void *unused)
{
	struct pmu *pmu = this_cpu_read(cpu_hw_events.pmu);

	perf_pmu_disable(pmu);
	x86_shadow_reset();
	perf_pmu_enable(pmu);
}

/* Make idle counters look as others expect: off in the select, on in the global control. */
void x86_shadow_release(int cpu)
{
	if (READ_ONCE(per_cpu(x86_shadow.parked, cpu)))
		smp_call_function_single(cpu, release_this_cpu, NULL, true);
}

static bool has_parked(int cpu, void *data)
{
	struct x86_shadow *shadow = per_cpu_ptr(&x86_shadow, cpu);
	struct perf_event *event = data;

	for (u64 left = READ_ONCE(shadow->parked); left; left &= left - 1) {
		if (READ_ONCE(shadow->parked_by[__ffs64(left)]) == event->id)
			return true;
	}
	return false;
}

/* @event is being freed. Leave none of its selects on, and disturb no CPU that has none. */
void x86_shadow_close(struct perf_event *event)
{
	const struct cpumask *cpus = event->cpu < 0 ? cpu_online_mask : cpumask_of(event->cpu);
	int cpu;

	/* Children park under their parent's ID, and are gone before it. */
	if (event->parent)
		return;

	/* Mostly there is none, and this loop finds that out in a fraction of the time. */
	for_each_cpu(cpu, cpus) {
		if (has_parked(cpu, event)) {
			on_each_cpu_cond_mask(has_parked, release_this_cpu, event, true, cpus);
			return;
		}
	}
}

/* A kernel that finds all selects on does without the PMU. This may run in an NMI. */
void perf_before_crash_kernel(void)
{
	x86_shadow_reset();
}
