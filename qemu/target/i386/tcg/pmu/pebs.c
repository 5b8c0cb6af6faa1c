/*
 * x86 PMU model: Intel's PEBS, record format 1
 *
 * An overflow arms PEBS, and the next event writes the record.  The model waits
 * for that event with a hidden counter, the trigger, that is one short of
 * overflowing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "internal.h"

#define MSR_PEBS_ENABLE     0x3f1
#define MSR_DS_AREA         0x600

#define PEBS_COUNTERS       0xfull
#define PEBS_PRECISE_STORE  BIT_ULL(63)

#define PREC_DIST           CODE(0xc0, 0x01)
#define PREC_DIST_COUNTER   1

/* The words of the DS area */
enum {
    DS_BASE = 4,
    DS_INDEX,
    DS_LIMIT,
    DS_THRESHOLD,
    DS_RESET_VALUES,
    DS_WORDS = DS_RESET_VALUES + 4,
};

/* The words of a record.  The last three describe a memory access. */
enum {
    RECORD_FLAGS,
    RECORD_IP,
    RECORD_REGISTERS,
    RECORD_STATUS = RECORD_REGISTERS + 16,
    RECORD_WORDS = RECORD_STATUS + 4,
};

X86PMUAccess x86_pmu_pebs_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    if (msr != MSR_PEBS_ENABLE && msr != MSR_DS_AREA) {
        return PMU_MSR_UNCLAIMED;
    }
    *val = msr == MSR_DS_AREA ? pmu->intel.ds_area : pmu->intel.pebs_enable;
    return HAS_CAPABILITY(pmu, PEBS_FORMAT) ? PMU_MSR_DONE : PMU_MSR_FAULT;
}

X86PMUAccess x86_pmu_pebs_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    if (msr != MSR_PEBS_ENABLE && msr != MSR_DS_AREA) {
        return PMU_MSR_UNCLAIMED;
    }
    if (!HAS_CAPABILITY(pmu, PEBS_FORMAT)) {
        return PMU_MSR_FAULT;
    }
    if (msr == MSR_PEBS_ENABLE) {
        uint64_t counters = pmu->present & PEBS_COUNTERS;

        return write_checked(&pmu->intel.pebs_enable, val,
                             counters | counters << 32 | PEBS_PRECISE_STORE);
    }
    if (val != sextract64(val, 0, 48)) {
        return PMU_MSR_FAULT;
    }
    pmu->intel.ds_area = val;
    return PMU_MSR_DONE;
}

/* Software is about to write a new value or event to counter @n. */
void x86_pmu_pebs_counter_changes(X86PMU *pmu, int n)
{
    if (pmu->running & pmu->intel.pebs_enable & PEBS_COUNTERS & BIT_ULL(n)) {
        x86_pmu_violation("PEBS counter %d is changed while it counts", n);
    }
    pmu->intel.pebs_armed &= ~BIT_ULL(n);
}

static bool is_prec_dist(X86PMU *pmu, int n)
{
    return n == PREC_DIST_COUNTER && (pmu->intel.pebs_enable & BIT_ULL(n)) &&
           (uint16_t)pmu->counter[n].select == PREC_DIST;
}

static bool samples_prec_dist(X86PMU *pmu, uint64_t running)
{
    return pmu->core->prec_dist_runs_alone &&
           (running & BIT_ULL(PREC_DIST_COUNTER)) &&
           is_prec_dist(pmu, PREC_DIST_COUNTER);
}

/* Return the other thread of this core, or NULL. */
static X86PMU *sibling_thread(X86PMU *pmu)
{
    X86CPU *cpu = env_archcpu(pmu->env);
    CPUState *cs;

    if (pmu->env->topo_info.threads_per_core == 1) {
        return NULL;
    }
    CPU_FOREACH(cs) {
        X86CPU *other = X86_CPU(cs);

        if (other != cpu && other->socket_id == cpu->socket_id &&
            other->core_id == cpu->core_id) {
            return other->env.pmu;
        }
    }
    return NULL;
}

/*
 * PREC_DIST needs the other general counters of the whole core to be idle
 * (SDM Vol. 3, 18.9.4.4).  Return whether @running breaks that rule.
 */
static bool prec_dist_is_disturbed(X86PMU *pmu, uint64_t running)
{
    X86PMU *sibling;
    bool disturbed = false;

    if (!samples_prec_dist(pmu, running)) {
        return false;
    }
    FOR_EACH_BIT(n, running & GENERAL_COUNTERS & ~BIT_ULL(PREC_DIST_COUNTER)) {
        x86_pmu_violation("PREC_DIST samples with PEBS while general counter "
                          "%d runs, which displaces its samples", (int)n);
        disturbed = true;
    }
    sibling = sibling_thread(pmu);
    if (sibling && (sibling->running & GENERAL_COUNTERS)) {
        x86_pmu_violation("PREC_DIST samples with PEBS while a general counter "
                          "of the sibling thread runs, which displaces its "
                          "samples");
        disturbed = true;
    }
    return disturbed;
}

/* Return the triggers that run along with the @running counters. */
uint64_t x86_pmu_pebs_start(X86PMU *pmu, uint64_t running)
{
    X86PMUIntel *intel = &pmu->intel;

    prec_dist_is_disturbed(pmu, running);
    intel->pebs_armed &= intel->pebs_enable;
    return (intel->pebs_armed & running) << FIRST_PEBS_TRIGGER;
}

static void arm(X86PMU *pmu, int n, X86PMUEvent event)
{
    int trigger = FIRST_PEBS_TRIGGER + n;

    x86_pmu_set_event(pmu, trigger, event);
    x86_pmu_set_value(pmu, trigger, -1);
    pmu->counter[trigger].levels = pmu->counter[n].levels;
    pmu->running |= BIT_ULL(trigger);
    pmu->intel.pebs_armed |= BIT_ULL(n);
}

/* The assist uses linear addresses, at any privilege level. */
static bool copy_words(X86PMU *pmu, uint64_t addr, uint64_t *words,
                       unsigned count, bool is_write)
{
    uint64_t raw[RECORD_WORDS];

    for (int i = 0; is_write && i < count; i++) {
        raw[i] = cpu_to_le64(words[i]);
    }
    if (cpu_memory_rw_debug(env_cpu(pmu->env), addr, raw,
                            count * sizeof(uint64_t), is_write)) {
        x86_pmu_violation("the DS area or the PEBS buffer is not mapped");
        return false;
    }
    for (int i = 0; !is_write && i < count; i++) {
        words[i] = le64_to_cpu(raw[i]);
    }
    return true;
}

static void fill_record(X86PMU *pmu, uint64_t *record)
{
    static const int legacy_order[] = {
        R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP,
    };
    CPUX86State *env = pmu->env;

    record[RECORD_FLAGS] = cpu_compute_eflags(env);
    record[RECORD_IP] = env->eip;
    for (int i = 0; i < CPU_NB_REGS; i++) {
        int reg = i < ARRAY_SIZE(legacy_order) ? legacy_order[i] : i;

        record[RECORD_REGISTERS + i] = env->regs[reg];
    }
    record[RECORD_STATUS] = pmu->intel.global_status;
}

/* Write one record for @counters, and return whether to interrupt. */
static bool assist(X86PMU *pmu, uint64_t counters)
{
    X86PMUIntel *intel = &pmu->intel;
    uint64_t record[RECORD_WORDS] = { 0 };
    uint64_t ds[DS_WORDS];
    uint64_t end;

    if (!copy_words(pmu, intel->ds_area, ds, DS_WORDS, false)) {
        return false;
    }
    end = ds[DS_INDEX] + sizeof(record);
    if (ds[DS_INDEX] < ds[DS_BASE] || end > ds[DS_LIMIT]) {
        return false;
    }
    fill_record(pmu, record);
    if (!copy_words(pmu, ds[DS_INDEX], record, RECORD_WORDS, true) ||
        !copy_words(pmu, intel->ds_area + DS_INDEX * sizeof(uint64_t), &end, 1,
                    true)) {
        return false;
    }

    intel->global_status &= ~counters;
    FOR_EACH_BIT(n, counters) {
        x86_pmu_set_value(pmu, n, ds[DS_RESET_VALUES + n]);
    }
    if (end < ds[DS_THRESHOLD]) {
        return false;
    }
    intel->global_status |= GLOBAL_PEBS_BUFFER;
    return true;
}

/* Act on counters and triggers that overflowed; return whether to interrupt. */
bool x86_pmu_pebs_overflow(X86PMU *pmu, uint64_t overflowed)
{
    uint64_t due = (overflowed >> FIRST_PEBS_TRIGGER) & PEBS_COUNTERS;

    pmu->intel.pebs_armed &= ~due;
    pmu->running &= ~(due << FIRST_PEBS_TRIGGER);

    FOR_EACH_BIT(n, overflowed & pmu->intel.pebs_enable & PEBS_COUNTERS) {
        bool prec_dist = is_prec_dist(pmu, n);

        if (prec_dist && prec_dist_is_disturbed(pmu, pmu->running)) {
            arm(pmu, n, (X86PMUEvent) { RETIRED(ANY_BRANCH) });
        } else if (prec_dist || pmu->counter[n].value) {
            /* It had early notice, or the next event came with this one. */
            due |= BIT_ULL(n);
        } else {
            arm(pmu, n, pmu->counter[n].event);
        }
    }
    return due && assist(pmu, due);
}
