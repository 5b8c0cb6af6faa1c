/*
 * x86 PMU model: AMD's core counters, before PerfMonV2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MSR_LEGACY_SELECT   0xc0010000
#define MSR_LEGACY_VALUE    0xc0010004
#define LEGACY_COUNTERS     4
#define MSR_SELECT          0xc0010200
#define MSR_VALUE           0xc0010201
#define ADDRESSED_COUNTERS  8

#define RDPMC_FIRST_NB      6

#define SELECT_VALID        (CODE_MASK | R_SELECT_USER_MASK |               \
                             R_SELECT_KERNEL_MASK | R_SELECT_INTERRUPT_MASK | \
                             R_SELECT_ENABLE_MASK | R_SELECT_GUEST_MASK |   \
                             R_SELECT_HOST_MASK)

static void amd_realize(X86PMU *pmu)
{
    CPUX86State *env = pmu->env;

    /* Topology leaf 8000001Eh tells a core which node it is on. */
    env->cpuid_xlevel = MAX(env->cpuid_xlevel, 0x8000001e);
    env->features[FEAT_8000_0001_ECX] |= CPUID_EXT3_PERFCORE |
                                         CPUID_EXT3_TOPOEXT;
    if (x86_pmu_has_northbridge(pmu)) {
        env->features[FEAT_8000_0001_ECX] |= CPUID_EXT3_PERFNB;
    }
}

static int select_index(uint32_t msr)
{
    return MAX(msr_index(msr, MSR_SELECT, 2, ADDRESSED_COUNTERS),
               msr_index(msr, MSR_LEGACY_SELECT, 1, LEGACY_COUNTERS));
}

static int value_index(uint32_t msr)
{
    return MAX(msr_index(msr, MSR_VALUE, 2, ADDRESSED_COUNTERS),
               msr_index(msr, MSR_LEGACY_VALUE, 1, LEGACY_COUNTERS));
}

static uint64_t read_value(X86PMU *pmu, int n)
{
    X86PMUCounter *c = &pmu->counter[n];

    return c->upper ? deposit64(c->value, 48, 16, c->upper->value) : c->value;
}

static X86PMUAccess amd_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    int select = select_index(msr);
    int n = MAX(select, value_index(msr));

    if (n < 0) {
        return x86_pmu_nb_rdmsr(pmu, msr, val);
    }
    *val = select >= 0 ? pmu->counter[n].select : read_value(pmu, n);
    return pmu->present & BIT_ULL(n) ? PMU_MSR_DONE : PMU_MSR_FAULT;
}

static X86PMUAccess amd_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    int select = select_index(msr);
    int n = MAX(select, value_index(msr));

    if (n < 0) {
        return x86_pmu_nb_wrmsr(pmu, msr, val);
    }
    if (!(pmu->present & BIT_ULL(n))) {
        return PMU_MSR_FAULT;
    }
    if (select >= 0) {
        /* What an even counter counts may depend on the next one. */
        pmu->decoded &= ~(BIT_ULL(n) | BIT_ULL(n & ~1));
        /* Reserved bits do not fault, and read as zero. */
        pmu->counter[n].select = val & SELECT_VALID;
        return PMU_MSR_DONE;
    }
    if (pmu->core->has_merge) {
        x86_pmu_merge_write(pmu, n, val);
    } else {
        x86_pmu_set_value(pmu, n, val);
    }
    return PMU_MSR_DONE;
}

static bool amd_rdpmc(X86PMU *pmu, uint32_t index, uint64_t *val)
{
    if (index < RDPMC_FIRST_NB) {
        *val = read_value(pmu, index);
        return true;
    }
    index -= RDPMC_FIRST_NB;
    if (index >= NB_COUNTERS || !x86_pmu_has_northbridge(pmu)) {
        return false;
    }
    *val = pmu->node->counter[index].value;
    return true;
}

static X86PMUEvent selected_event(X86PMU *pmu, int n)
{
    uint64_t select = pmu->counter[n].select;
    uint64_t code = select & CODE_MASK;

    if (!x86_pmu_check_placement(pmu, n, code) ||
        x86_pmu_selects_merge(pmu, n)) {
        return (X86PMUEvent) { 0 };
    }
    if ((select & R_SELECT_GUEST_MASK) && !(select & R_SELECT_HOST_MASK)) {
        x86_pmu_not_modelled("guest-only events count zero");
        return (X86PMUEvent) { 0 };
    }
    return x86_pmu_find_event(pmu->core->events, code, "event");
}

static uint64_t amd_start(X86PMU *pmu)
{
    uint64_t running = 0;

    FOR_EACH_BIT(n, pmu->present) {
        X86PMUCounter *c = &pmu->counter[n];
        bool merged = n % 2 == 0 && x86_pmu_selects_merge(pmu, n + 1) &&
                      (c[1].select & R_SELECT_ENABLE_MASK);

        c->upper = merged ? &c[1] : NULL;
        c->levels = extract64(c->select, R_SELECT_USER_SHIFT, 2);
        if (!(c->select & R_SELECT_ENABLE_MASK)) {
            continue;
        }
        if (!(pmu->decoded & BIT_ULL(n))) {
            x86_pmu_set_event(pmu, n, selected_event(pmu, n));
            if (pmu->core->has_merge) {
                x86_pmu_merge_start(pmu, n);
            }
        }
        if (c->levels) {
            running |= BIT_ULL(n);
        }
    }
    return running;
}

/* There is no status: software looks for a counter whose top bit is clear. */
static void amd_overflow(X86PMU *pmu, uint64_t overflowed)
{
    FOR_EACH_BIT(n, overflowed) {
        if (pmu->counter[n].select & R_SELECT_INTERRUPT_MASK) {
            x86_pmu_request_interrupt(pmu, true);
        }
    }
}

const X86PMUVendor x86_pmu_amd = {
    .cpuid_vendor = CPUID_VENDOR_AMD,
    .realize = amd_realize,
    .rdmsr = amd_rdmsr,
    .wrmsr = amd_wrmsr,
    .rdpmc = amd_rdpmc,
    .start = amd_start,
    .overflow = amd_overflow,
};
