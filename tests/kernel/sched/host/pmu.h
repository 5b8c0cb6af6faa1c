/* SPDX-License-Identifier: GPL-2.0 */
/* The PMU driver around either scheduler: one CPU, no hardware. */

enum {
	PERF_X86_EVENT_DYNAMIC	= 1,
	PERF_X86_EVENT_PAIR	= 2,
	PMU_FL_PAIR		= 1,
	PMU_FL_TFA		= 2,
	PERF_PMU_TXN_ADD	= 1,
};

struct hw_perf_event {
	int idx;
	int flags;
	u64 dyn_constraint;
};

struct perf_event {
	struct hw_perf_event hw;
	struct event_constraint *constraint;
};

static struct cpu_hw_events {
	int n_events, n_added, n_txn, txn_flags, is_fake;
	int n_metric, n_txn_metric;
	int assign[X86_PMC_IDX_MAX];
	struct perf_event *event_list[X86_PMC_IDX_MAX];
	struct event_constraint *event_constraint[X86_PMC_IDX_MAX];
#ifdef STOCK
	int n_pair, n_txn_pair;
#else
	struct x86_sched_event sched[X86_PMC_IDX_MAX];
	int n_pebs, shares_used, adding;
#endif
	struct { int exclusive_present; } *excl_cntrs;
	struct pmu *pmu;
} cpu_hw_events;

union perf_capabilities {
	bool perf_metrics;
};

static struct {
	int flags;
	int nr_general;
	bool ht_workaround;
	bool commit_scheduling;
	int (*schedule_events)(struct cpu_hw_events *cpuc, int n, int *assign);
	u64 cntr_mask64, fixed_cntr_mask64;
	union perf_capabilities intel_cap;
} x86_pmu;

#define hybrid(pmu, field)		((void)(pmu), x86_pmu.field)
#define add_nr_metric_event(...)	0
#define is_counter_pair(hwc)		((hwc)->flags & PERF_X86_EVENT_PAIR)
#define is_ht_workaround_enabled()	x86_pmu.ht_workaround
#define x86_pmu_max_num_counters(...)	x86_pmu.nr_general
#define perf_pmu_disable(pmu)
#define perf_pmu_enable(pmu)
#define x86_share_add(...)		0
#define x86_share_describe(...)		0
#define X86_FILLING			1
#define trace_x86_pmu_refuse(...)
#define trace_x86_pmu_refuse_enabled()	false

#define this_cpu_ptr(pointer)		(pointer)
#define __this_cpu_read(field)		(field)
#define __this_cpu_write(field, value)	((field) = (value))
#define __this_cpu_sub(field, value)	((field) -= (value))

#define static_call(name)		name
#define static_call_cond(name)		name
#define x86_pmu_schedule_events		x86_schedule_events

/* A static call to nothing is a NOP, which keeps a loop around it alive. */
#define x86_pmu_narrow_counters(...)	({ asm volatile("nop"); })
#define x86_pmu_start_scheduling(...)	({ asm volatile("nop"); })
#define x86_pmu_commit_scheduling(...)	({ asm volatile("nop"); })
#define x86_pmu_stop_scheduling(...)	({ asm volatile("nop"); })

static __attribute__((__noipa__)) struct event_constraint *
x86_pmu_get_event_constraints(struct cpu_hw_events *cpuc, int idx, struct perf_event *event)
{
	return event->constraint;
}

static void x86_pmu_put_event_constraints(struct cpu_hw_events *cpuc, struct perf_event *event);
