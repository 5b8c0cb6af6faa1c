/*
 * x86 PMU model: counting, overflow and the interrupt
 *
 * Translated code does not touch the counters.  It piles up signals, and
 * x86_pmu_sync() turns them into counts and works out how many more are sure
 * to overflow nothing.  That allowance shrinks as an overflow nears, until a
 * block is cut short to end with the instruction that causes it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "internal.h"
#include "exec/cpu-common.h"
#include "exec/helper-proto.h"
#include "exec/translation-block.h"
#include "hw/i386/apic.h"

QEMU_BUILD_BUG_ON(SIG_COUNT >
                  sizeof_field(CPUX86State, pmu_pending) / sizeof(uint32_t));

/* Further from overflow than any allowance can tell. */
#define FAR_AWAY            BIT_ULL(40)

static const struct {
    unsigned shift;
    unsigned length;
    unsigned most_per_insn;
} tally_fields[CLASS_RAISED] = {
#define TALLY_FIELD(name, most) \
    [CLASS_##name] = { R_TALLY_##name##_SHIFT, R_TALLY_##name##_LENGTH, most }
    TALLY_FIELD(INSNS, 1),
    TALLY_FIELD(LOADS, PMU_MAX_INSN_LOADS),
    TALLY_FIELD(STORES, 1),
    TALLY_FIELD(BRANCHES, 0),   /* a branch ends its block */
    TALLY_FIELD(OTHER, PMU_MAX_INSN_FLOPS),
#undef TALLY_FIELD
};

static unsigned tally_get(uint64_t tally, X86PMUClass class)
{
    return extract64(tally, tally_fields[class].shift,
                     tally_fields[class].length);
}

static X86PMUClass signal_class(int signal)
{
    switch (signal) {
    case SIG_INSN:
        return CLASS_INSNS;
    case SIG_LOAD:
        return CLASS_LOADS;
    case SIG_STORE:
        return CLASS_STORES;
    case SIG_UPDATE ... SIG_BRANCH - 1:
        return CLASS_OTHER;
    case SIG_BRANCH ... SIG_BRANCH + BRANCH_KINDS - 1:
        return CLASS_BRANCHES;
    default:
        return CLASS_RAISED;
    }
}

/* The cost model: an instruction takes one issue slot, and then stalls. */
void x86_pmu_init_costs(X86PMU *pmu)
{
    static const struct {
        uint64_t signals;
        unsigned cycles;
    } stalls[] = {
        { RETIRED(ANY_TAKEN), 1 },
        { MISPREDICTED(ANY_BRANCH), 15 },
        { SIG(DIVIDE), 20 },
        { ACCESSES(SOURCE(L2)), 8 },
        { ACCESSES(SOURCE(L3)), 30 },
        { ACCESSES(SOURCE(DRAM)), 150 },
    };

    pmu->cost[SIG_INSN] = 1;
    for (int i = 0; i < ARRAY_SIZE(stalls); i++) {
        FOR_EACH_BIT(signal, stalls[i].signals) {
            pmu->cost[signal] = stalls[i].cycles * pmu->core->width;
        }
    }
}

static unsigned signal_weight(X86PMU *pmu, X86PMUCounter *c, int signal)
{
    return c->event.unit == UNIT_OCCURRENCES ? 1 : pmu->cost[signal];
}

void x86_pmu_set_event(X86PMU *pmu, int n, X86PMUEvent event)
{
    X86PMUCounter *c = &pmu->counter[n];

    c->event = event;
    c->units_per_count = event.unit == UNIT_CYCLES ? pmu->core->width : 1;
    c->units_per_count <<= event.shift;
    c->units_left_over %= c->units_per_count;

    c->classes = 0;
    memset(c->weight, 0, sizeof(c->weight));
    FOR_EACH_BIT(signal, event.signals) {
        unsigned *weight = &c->weight[signal_class(signal)];

        c->classes += *weight == 0;
        *weight = MAX(*weight, signal_weight(pmu, c, signal));
    }
    pmu->decoded |= BIT_ULL(n);
}

void x86_pmu_set_value(X86PMU *pmu, int n, uint64_t value)
{
    pmu->counter[n].value = value & COUNTER_MASK;
    pmu->counter[n].units_left_over = 0;
}

static uint64_t counts_to_overflow(X86PMUCounter *c)
{
    if (c->upper && (uint16_t)c->upper->value != UINT16_MAX) {
        return FAR_AWAY;
    }
    return MIN(COUNTER_MASK - c->value + 1, FAR_AWAY);
}

static uint64_t units_to_overflow(X86PMUCounter *c)
{
    return counts_to_overflow(c) * c->units_per_count - c->units_left_over;
}

/* Add the pending signals to a counter, and return whether it overflowed. */
static bool advance(X86PMU *pmu, X86PMUCounter *c)
{
    uint64_t units = c->units_left_over;

    FOR_EACH_BIT(signal, c->event.signals) {
        units += pmu->env->pmu_pending[signal] * signal_weight(pmu, c, signal);
    }
    if (c->event.miscounts && units > c->units_left_over) {
        c->event.miscounts(c - pmu->counter);
        c->event.miscounts = NULL;
    }
    c->value += units / c->units_per_count;
    c->units_left_over = units % c->units_per_count;
    if (c->value <= COUNTER_MASK) {
        return false;
    }
    c->value &= COUNTER_MASK;
    if (c->upper) {
        c->upper->value = (uint16_t)(c->upper->value + 1);
        return c->upper->value == 0;
    }
    return true;
}

/*
 * Set the allowances.  Each counter shares out what it can still take without
 * overflowing among the classes of signals that it counts.
 */
static void plan(X86PMU *pmu)
{
    uint64_t allowed[CLASS_RAISED];

    for (int i = 0; i < CLASS_RAISED; i++) {
        allowed[i] = BIT_ULL(tally_fields[i].length - 1) - 1;
    }
    pmu->level_matters = false;
    pmu->watched = 0;
    pmu->raises_left = pmu->slots_left = INT64_MAX;

    FOR_EACH_BIT(n, pmu->running) {
        X86PMUCounter *c = &pmu->counter[n];
        int64_t share;

        pmu->level_matters |= c->levels != (LEVEL_USER | LEVEL_KERNEL);
        if (!(c->levels & pmu->level) || !c->classes) {
            continue;
        }
        share = (units_to_overflow(c) - 1) / c->classes;
        for (int i = 0; i < CLASS_RAISED; i++) {
            if (allowed[i] * c->weight[i] > share) {
                allowed[i] = share / c->weight[i];
            }
        }
        if (!c->weight[CLASS_RAISED]) {
            continue;
        }
        if (c->event.unit == UNIT_OCCURRENCES) {
            pmu->watched |= c->event.signals;
            pmu->raises_left = MIN(pmu->raises_left, share);
        } else {
            pmu->slots_left = MIN(pmu->slots_left, share);
        }
    }

    pmu->tally_start = 0;
    for (int i = 0; i < CLASS_RAISED; i++) {
        uint64_t top = BIT_ULL(tally_fields[i].length - 1);

        pmu->tally_start |= (top - 1 - allowed[i]) << tally_fields[i].shift;
    }
    pmu->env->pmu_tally = pmu->tally_start;
}

void x86_pmu_request_interrupt(X86PMU *pmu, bool skids)
{
    uint32_t skid = env_archcpu(pmu->env)->pmu_skid;

    if (!skids || !skid) {
        pmu->interrupt_waiting = true;
    } else if (!(pmu->running & BIT_ULL(SKID_COUNTER))) {
        x86_pmu_set_event(pmu, SKID_COUNTER, (X86PMUEvent) { SIG(INSN) });
        x86_pmu_set_value(pmu, SKID_COUNTER, -(uint64_t)skid);
        pmu->counter[SKID_COUNTER].levels = LEVEL_USER | LEVEL_KERNEL;
        pmu->running |= BIT_ULL(SKID_COUNTER);
    }
}

void x86_pmu_cancel_interrupt(X86PMU *pmu)
{
    pmu->interrupt_waiting = false;
    pmu->running &= ~BIT_ULL(SKID_COUNTER);
}

/*
 * A handler may restart the counters just before it unmasks LVTPC, and rely on
 * the interrupt's latency to cover the gap.  The model has no latency, so it
 * holds the interrupt back until the NMI handler returns.
 */
static void deliver_interrupt(X86PMU *pmu)
{
    CPUX86State *env = pmu->env;
    DeviceState *apic = env_archcpu(env)->apic_state;

    if (pmu->interrupt_waiting && !(env->hflags2 & HF2_NMI_MASK)) {
        BQL_LOCK_GUARD();

        x86_pmu_cancel_interrupt(pmu);
        if (apic) {
            apic_deliver_pmi(apic, pmu->vendor->masks_lvtpc);
        }
    }
}

void x86_pmu_sync(CPUX86State *env)
{
    X86PMU *pmu = env->pmu;
    uint64_t tally = env->pmu_tally - pmu->tally_start;
    uint64_t overflowed = 0;

    env->pmu_pending[SIG_INSN] += tally_get(tally, CLASS_INSNS);
    env->pmu_pending[SIG_LOAD] += tally_get(tally, CLASS_LOADS);
    env->pmu_pending[SIG_STORE] += tally_get(tally, CLASS_STORES);
    FOR_EACH_BIT(n, pmu->running) {
        X86PMUCounter *c = &pmu->counter[n];

        if ((c->levels & pmu->level) && advance(pmu, c)) {
            overflowed |= BIT_ULL(n);
        }
    }
    memset(env->pmu_pending, 0, sizeof(env->pmu_pending));
    pmu->level = env->hflags & HF_CPL_MASK ? LEVEL_USER : LEVEL_KERNEL;

    if (overflowed & BIT_ULL(SKID_COUNTER)) {
        pmu->running &= ~BIT_ULL(SKID_COUNTER);
        pmu->interrupt_waiting = true;
    }
    if (overflowed) {
        pmu->vendor->overflow(pmu, overflowed & ~BIT_ULL(SKID_COUNTER));
    }
    deliver_interrupt(pmu);
    plan(pmu);
}

/* An IRET comes here too, and may be what an interrupt has waited for. */
void x86_pmu_level_may_change(X86PMU *pmu)
{
    if (pmu->level_matters || pmu->interrupt_waiting) {
        x86_pmu_sync(pmu->env);
    }
}

void x86_pmu_poll(CPUX86State *env)
{
    x86_pmu_sync(env);
    if (cpu_loop_exit_requested(env_cpu(env))) {
        cpu_loop_exit(env_cpu(env));
    }
}

/*
 * Cycles include the stalls of the predictor and the caches, and so switch
 * both on.  A watchdog would keep them on for good, though it only needs time
 * to pass.  It is told by its period of many seconds: sampling overflows much
 * sooner, and counting much later.
 */
static bool is_watchdog(X86PMUCounter *c)
{
    uint64_t counts = counts_to_overflow(c);

    return c->event.unit == UNIT_CYCLES && c->event.signals == ALL_SLOTS &&
           counts > BIT_ULL(31) && counts < FAR_AWAY;
}

/* Have blocks translated with no more instrumentation than is needed. */
void x86_pmu_choose_translation(X86PMU *pmu)
{
    uint64_t signals = 0;
    uint32_t flags = 0;

    FOR_EACH_BIT(n, pmu->running) {
        if (!is_watchdog(&pmu->counter[n])) {
            signals |= pmu->counter[n].event.signals;
        }
    }
    if ((signals & BAD_SPECULATION) || (pmu->lbr.debugctl & DEBUGCTL_LBR)) {
        flags |= HF_PMU_PREDICT_MASK;
    }
    pmu->counts_l1_hits = signals & ACCESSES(SOURCE(L1));
    if (pmu->counts_l1_hits) {
        memset(pmu->front_lines, -1, sizeof(pmu->front_lines));
    }
    if ((signals & ACCESSES(SOURCE(L1) | PAST_L1)) || pmu->node->signals) {
        flags |= HF_PMU_CACHE_MASK;
    }
    if (flags || pmu->running || pmu->interrupt_waiting) {
        flags |= HF_PMU_COUNT_MASK;
    }
    pmu->env->hflags &= ~(HF_PMU_COUNT_MASK | HF_PMU_PREDICT_MASK |
                          HF_PMU_CACHE_MASK);
    pmu->env->hflags |= flags;
}

/* Follow a change to the registers.  No signals may be pending. */
void x86_pmu_reconfigure(X86PMU *pmu)
{
    pmu->running &= BIT_ULL(KERNEL_ODOMETER) | BIT_ULL(SKID_COUNTER);
    pmu->running |= pmu->vendor->start(pmu);
    x86_pmu_choose_translation(pmu);
    plan(pmu);
}

void x86_pmu_interrupted(CPUX86State *env, target_ulong from, bool is_int)
{
    X86PMU *pmu = env->pmu;

    if (!(env->hflags & HF_PMU_COUNT_MASK)) {
        return;
    }
    if (is_int) {
        /* INT retires only here, as the checks on its gate can fault. */
        env->pmu_pending[SIG_INSN]++;
        x86_pmu_retire_far_branch(pmu, from);
    } else {
        x86_pmu_raise(pmu, SIG_INTERRUPT);
        x86_pmu_lbr_record(pmu, BRANCH_FAR, from, env->eip, false);
        x86_pmu_level_may_change(pmu);
    }
}

/*
 * Return how many instructions may run so that none but the last overflows a
 * counter, or 0 if that holds for the whole block.  @body is the tally of the
 * block without its last instruction.
 */
static unsigned safe_length(X86PMU *pmu, uint64_t body)
{
    unsigned length = 0;

    FOR_EACH_BIT(n, pmu->running) {
        X86PMUCounter *c = &pmu->counter[n];
        uint64_t room = units_to_overflow(c);
        unsigned units = 0, most_per_insn = 0;

        if (!(c->levels & pmu->level)) {
            continue;
        }
        for (int i = 0; i < CLASS_RAISED; i++) {
            units += c->weight[i] * tally_get(body, i);
            most_per_insn += c->weight[i] * tally_fields[i].most_per_insn;
        }
        if (units >= room) {
            length = MIN_NON_ZERO(length, DIV_ROUND_UP(room, most_per_insn));
        }
    }
    return length;
}

/* A block is about to run that might not fit in the allowances. */
void helper_pmu_block(CPUX86State *env, uint64_t body, uint32_t cflags)
{
    CPUState *cs = env_cpu(env);
    unsigned length;

    x86_pmu_poll(env);
    length = safe_length(env->pmu, body);
    if (length) {
        cs->cflags_next_tb = (cflags & ~CF_COUNT_MASK) | length;
        cpu_loop_exit(cs);
    }
}

void helper_pmu_divide(CPUX86State *env)
{
    x86_pmu_raise(env->pmu, SIG_DIVIDE);
}
