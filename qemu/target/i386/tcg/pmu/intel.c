/*
 * x86 PMU model: Intel's architectural performance monitoring, versions 3 and 6
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MSR_OFFCORE_RESPONSE    0x1a6
#define MSR_PERF_METRICS        0x329
#define MSR_GLOBAL_STATUS_SET   0x391
#define MSR_LOAD_LATENCY        0x3f6
#define MSR_PEBS_FRONTEND       0x3f7
#define MSR_FULL_WIDTH_PMC0     0x4c1
#define MSR_V6_GENERAL          0x1900
#define MSR_V6_FIXED            0x1980

#define MISC_ENABLE_PERFMON     BIT_ULL(7)
#define MISC_ENABLE_NO_BTS      BIT_ULL(11)
#define MISC_ENABLE_NO_PEBS     BIT_ULL(12)

#define CPUID_7_0_EDX_HYBRID    BIT(15)
#define CPUID_7_1_EAX_LEAF_23   BIT(8)

#define RDPMC_METRICS           BIT(29)
#define RDPMC_FIXED             BIT(30)

/* A fixed counter's nibble of IA32_FIXED_CTR_CTRL */
FIELD(FIXED, KERNEL, 0, 1)
FIELD(FIXED, USER, 1, 1)
FIELD(FIXED, ANY_THREAD, 2, 1)
FIELD(FIXED, INTERRUPT, 3, 1)

FIELD(OFFCORE, DATA_READ, 0, 1)
FIELD(OFFCORE, OWNERSHIP_READ, 1, 1)
FIELD(OFFCORE, ANY_RESPONSE, 16, 1)

/* The first four are in the order of their addresses in version 6. */
typedef enum CounterRegister {
    REG_VALUE,
    REG_SELECT,
    REG_CFG_B,
    REG_CFG_C,
    REG_LOW_VALUE,              /* written as 32 bits with a sign */
} CounterRegister;

static const X86PMUEvent fixed_events[] = {
    { SIG(INSN) },
    { ALL_SLOTS, UNIT_CYCLES },
    { ALL_SLOTS, UNIT_CYCLES }, /* reference cycles: the clock never changes */
    { ALL_SLOTS, UNIT_SLOTS },
    { BAD_SPECULATION, UNIT_SLOTS },
    { FRONTEND_BOUND, UNIT_SLOTS },
    { RETIRING, UNIT_SLOTS },
};

static bool is_v6(X86PMU *pmu)
{
    return extract32(pmu->core->leaf_0a[0], 0, 8) >= 6;
}

static void intel_realize(X86PMU *pmu)
{
    CPUX86State *env = pmu->env;

    env->cpuid_level = MAX(env->cpuid_level, is_v6(pmu) ? 0x23 : 0xa);
    if (HAS_CAPABILITY(pmu, PEBS_FORMAT)) {
        env->features[FEAT_1_EDX] |= CPUID_DTS;
        env->features[FEAT_1_ECX] |= CPUID_EXT_DTES64;
    }
    if (pmu->core->leaf_1a) {
        env->features[FEAT_7_0_EDX] |= CPUID_7_0_EDX_HYBRID;
    }
    if (is_v6(pmu)) {
        env->features[FEAT_7_1_EAX] |= CPUID_7_1_EAX_LEAF_23;
        env->cpuid_level_func7 = MAX(env->cpuid_level_func7, 1);
    }
}

static void intel_reset(X86PMU *pmu)
{
    pmu->env->msr_ia32_misc_enable |= MISC_ENABLE_PERFMON | MISC_ENABLE_NO_BTS;
    if (!HAS_CAPABILITY(pmu, PEBS_FORMAT) && !x86_pmu_has_arch_pebs(pmu)) {
        pmu->env->msr_ia32_misc_enable |= MISC_ENABLE_NO_PEBS;
    }
}

static void intel_power_on(X86PMU *pmu)
{
    /* For software that knows only version 1. */
    pmu->intel.global_ctrl = pmu->present & GENERAL_COUNTERS;
}

static void set_cpuid(X86PMU *pmu, uint32_t eax, uint32_t ebx, uint32_t ecx,
                      uint32_t edx)
{
    pmu->env->regs[R_EAX] = eax;
    pmu->env->regs[R_EBX] = ebx;
    pmu->env->regs[R_ECX] = ecx;
    pmu->env->regs[R_EDX] = edx;
}

static void cpuid_leaf_23(X86PMU *pmu, uint32_t subleaf)
{
    const X86PMUCore *core = pmu->core;
    uint64_t targets = core->acr_targets & pmu->present;
    uint64_t causes = core->acr_causes & pmu->present;
    uint32_t valid = BIT(0) | BIT(1) | BIT(3) |
                     (core->acr_targets ? BIT(2) : 0) |
                     (x86_pmu_has_arch_pebs(pmu) ? BIT(4) | BIT(5) : 0);

    switch (subleaf < 32 && (valid & BIT(subleaf)) ? subleaf : -1) {
    case 0:
        /* EBX offers the second unit mask and the equal flag. */
        set_cpuid(pmu, valid, 3, core->leaf_23_slots, 0);
        break;
    case 1:
        set_cpuid(pmu, pmu->present, pmu->present >> FIRST_FIXED, 0, 0);
        break;
    case 2:
        set_cpuid(pmu, targets, targets >> FIRST_FIXED,
                  causes, causes >> FIRST_FIXED);
        break;
    case 3:
        set_cpuid(pmu, core->leaf_23_events, 0, 0, 0);
        break;
    case 4:
        set_cpuid(pmu, 0, core->leaf_23_pebs, 0, 0);
        break;
    case 5:
        /* All counters can do PEBS, and the first ones precise distribution. */
        set_cpuid(pmu, pmu->present, pmu->present & 3,
                  pmu->present >> FIRST_FIXED, 1);
        break;
    }
}

static void intel_cpuid(X86PMU *pmu, uint32_t leaf, uint32_t subleaf)
{
    const X86PMUCore *core = pmu->core;
    uint32_t listed = extract32(core->leaf_0a[0], 8, 8) +
                      ctpop64(core->counters_if_unshared);
    uint32_t general = MIN(listed, ctpop64(pmu->present & GENERAL_COUNTERS));

    if (leaf == 1) {
        pmu->env->regs[R_ECX] |= CPUID_EXT_PDCM;
    } else if (leaf == 0xa) {
        set_cpuid(pmu, deposit32(core->leaf_0a[0], 8, 8, general),
                  core->leaf_0a[1], core->leaf_0a[2], core->leaf_0a[3]);
    } else if (leaf == 0x1a && core->leaf_1a) {
        set_cpuid(pmu, core->leaf_1a, 0, 0, 0);
    } else if (leaf == 0x23 && is_v6(pmu)) {
        cpuid_leaf_23(pmu, subleaf);
    }
}

/* Return the counter that @msr would belong to, present or not, or -1. */
static int find_counter_register(uint32_t msr, CounterRegister *reg)
{
    static const struct {
        uint32_t msr;
        unsigned count;
        int counter;
        CounterRegister reg;
    } ranges[] = {
        { MSR_P6_PERFCTR0, 10, 0, REG_LOW_VALUE },
        { MSR_FULL_WIDTH_PMC0, 10, 0, REG_VALUE },
        { MSR_P6_EVNTSEL0, 10, 0, REG_SELECT },
        { MSR_CORE_PERF_FIXED_CTR0, 16, FIRST_FIXED, REG_VALUE },
    };

    QEMU_BUILD_BUG_ON(MSR_V6_GENERAL + 4 * FIRST_FIXED != MSR_V6_FIXED);
    if (msr - MSR_V6_GENERAL < 4 * FIRST_METRIC) {
        *reg = msr % 4;
        return (msr - MSR_V6_GENERAL) / 4;
    }
    for (int i = 0; i < ARRAY_SIZE(ranges); i++) {
        if (msr - ranges[i].msr < ranges[i].count) {
            *reg = ranges[i].reg;
            return ranges[i].counter + msr - ranges[i].msr;
        }
    }
    return -1;
}

/* Return where a counter's register is kept, or NULL if it does not exist. */
static uint64_t *counter_register(X86PMU *pmu, uint32_t msr, int n,
                                  CounterRegister reg)
{
    if (!(pmu->present & BIT_ULL(n)) ||
        (msr >= MSR_V6_GENERAL && !is_v6(pmu))) {
        return NULL;
    }
    switch (reg) {
    case REG_SELECT:
        return n < FIRST_FIXED ? &pmu->counter[n].select : NULL;
    case REG_CFG_B:
        return pmu->core->acr_targets & BIT_ULL(n) ? &pmu->cfg.b[n] : NULL;
    case REG_CFG_C:
        return &pmu->cfg.c[n];
    default:
        return &pmu->counter[n].value;
    }
}

static X86PMUAccess write_select(X86PMU *pmu, int n, uint64_t val)
{
    uint64_t old = pmu->counter[n].select;
    uint64_t valid = UINT32_MAX;

    if (is_v6(pmu)) {
        valid |= R_SELECT_EQUAL_MASK | R_SELECT_UMASK2_MASK;
    }
    if (val & ~valid) {
        return PMU_MSR_FAULT;
    }
    if ((val ^ old) & ~R_SELECT_ENABLE_MASK) {
        x86_pmu_pebs_counter_changes(pmu, n);
        pmu->decoded &= ~BIT_ULL(n);
    }
    pmu->counter[n].select = val;
    return PMU_MSR_DONE;
}

static X86PMUAccess write_counter_register(X86PMU *pmu, int n,
                                           CounterRegister reg, uint64_t val)
{
    switch (reg) {
    case REG_SELECT:
        return write_select(pmu, n, val);
    case REG_CFG_B:
        return x86_pmu_acr_write_causes(pmu, n, val);
    case REG_CFG_C:
        return write_checked(&pmu->cfg.c[n], val,
                             UINT32_MAX | x86_pmu_arch_pebs_cfg_c_bits(pmu));
    case REG_LOW_VALUE:
        val = (int32_t)val & COUNTER_MASK;
        /* fall through */
    default:
        if (val & ~COUNTER_MASK) {
            return PMU_MSR_FAULT;
        }
        x86_pmu_pebs_counter_changes(pmu, n);
        x86_pmu_set_value(pmu, n, val);
        return PMU_MSR_DONE;
    }
}

/* Spread each nibble into the layout of an event select. */
static X86PMUAccess write_fixed_ctrl(X86PMU *pmu, uint64_t val)
{
    uint64_t fixed = pmu->present >> FIRST_FIXED;
    uint64_t valid = 0;

    FOR_EACH_BIT(m, fixed) {
        valid |= MAKE_64BIT_MASK(4 * m, 4);
    }
    if (val & ~valid) {
        return PMU_MSR_FAULT;
    }
    pmu->intel.fixed_ctrl = val;
    FOR_EACH_BIT(m, fixed) {
        uint64_t nibble = extract64(val, 4 * m, 4);

        pmu->counter[FIRST_FIXED + m].select = R_SELECT_ENABLE_MASK |
            (nibble & R_FIXED_KERNEL_MASK ? R_SELECT_KERNEL_MASK : 0) |
            (nibble & R_FIXED_USER_MASK ? R_SELECT_USER_MASK : 0) |
            (nibble & R_FIXED_ANY_THREAD_MASK ? R_SELECT_ANY_THREAD_MASK : 0) |
            (nibble & R_FIXED_INTERRUPT_MASK ? R_SELECT_INTERRUPT_MASK : 0);
    }
    return PMU_MSR_DONE;
}

static uint64_t global_ctrl_bits(X86PMU *pmu)
{
    return pmu->present | (HAS_CAPABILITY(pmu, METRICS) ? GLOBAL_METRICS : 0);
}

/* At the top are the uncore and the buffer, and from version 4 the freezes. */
static uint64_t global_status_bits(X86PMU *pmu)
{
    return global_ctrl_bits(pmu) | MAKE_64BIT_MASK(61, 3) |
           (is_v6(pmu) ? MAKE_64BIT_MASK(58, 2) : 0) |
           (x86_pmu_has_arch_pebs(pmu) ? BIT_ULL(54) : 0);
}

static X86PMUAccess intel_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    X86PMUIntel *intel = &pmu->intel;
    X86PMUAccess result;
    CounterRegister reg;
    int n = find_counter_register(msr, &reg);

    if (n >= 0) {
        uint64_t *stored = counter_register(pmu, msr, n, reg);

        if (!stored) {
            return PMU_MSR_FAULT;
        }
        *val = *stored;
        return PMU_MSR_DONE;
    }

    switch (msr) {
    case MSR_IA32_PERF_CAPABILITIES:
        *val = pmu->core->capabilities;
        if (x86_pmu_has_arch_pebs(pmu)) {
            *val |= R_CAPABILITIES_PEBS_FORMAT_MASK;
        }
        return PMU_MSR_DONE;
    case MSR_CORE_PERF_FIXED_CTR_CTRL:
        *val = intel->fixed_ctrl;
        return PMU_MSR_DONE;
    case MSR_CORE_PERF_GLOBAL_CTRL:
        *val = intel->global_ctrl;
        return PMU_MSR_DONE;
    case MSR_CORE_PERF_GLOBAL_STATUS:
        *val = intel->global_status;
        return PMU_MSR_DONE;
    case MSR_CORE_PERF_GLOBAL_OVF_CTRL:
        *val = 0;
        return PMU_MSR_DONE;
    case MSR_GLOBAL_STATUS_SET:
        *val = 0;
        return is_v6(pmu) ? PMU_MSR_DONE : PMU_MSR_FAULT;
    case MSR_OFFCORE_RESPONSE ... MSR_OFFCORE_RESPONSE + 1:
        *val = intel->offcore_response[msr - MSR_OFFCORE_RESPONSE];
        return PMU_MSR_DONE;
    case MSR_LOAD_LATENCY:
        *val = intel->load_latency;
        return PMU_MSR_DONE;
    case MSR_PEBS_FRONTEND:
        *val = intel->frontend;
        return is_v6(pmu) ? PMU_MSR_DONE : PMU_MSR_FAULT;
    case MSR_PERF_METRICS:
        *val = x86_pmu_topdown_read(pmu);
        return HAS_CAPABILITY(pmu, METRICS) ? PMU_MSR_DONE : PMU_MSR_FAULT;
    }
    result = x86_pmu_pebs_rdmsr(pmu, msr, val);
    result = result ?: x86_pmu_arch_pebs_rdmsr(pmu, msr, val);
    return result ?: x86_pmu_lbr_rdmsr(pmu, msr, val);
}

static X86PMUAccess intel_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    X86PMUIntel *intel = &pmu->intel;
    X86PMUAccess result;
    CounterRegister reg;
    int n = find_counter_register(msr, &reg);

    if (n >= 0) {
        return counter_register(pmu, msr, n, reg)
               ? write_counter_register(pmu, n, reg, val) : PMU_MSR_FAULT;
    }

    switch (msr) {
    case MSR_IA32_PERF_CAPABILITIES:
    case MSR_CORE_PERF_GLOBAL_STATUS:
        return PMU_MSR_FAULT;
    case MSR_CORE_PERF_FIXED_CTR_CTRL:
        return write_fixed_ctrl(pmu, val);
    case MSR_CORE_PERF_GLOBAL_CTRL:
        return write_checked(&intel->global_ctrl, val, global_ctrl_bits(pmu));
    case MSR_CORE_PERF_GLOBAL_OVF_CTRL:
        if (val & ~global_status_bits(pmu)) {
            return PMU_MSR_FAULT;
        }
        intel->global_status &= ~val;
        if (!(intel->global_status & ~intel->pebs_armed)) {
            x86_pmu_cancel_interrupt(pmu);
        }
        return PMU_MSR_DONE;
    case MSR_GLOBAL_STATUS_SET:
        if (!is_v6(pmu)) {
            return PMU_MSR_FAULT;
        }
        return write_checked(&intel->global_status, intel->global_status | val,
                             global_status_bits(pmu));
    case MSR_OFFCORE_RESPONSE ... MSR_OFFCORE_RESPONSE + 1:
        intel->offcore_response[msr - MSR_OFFCORE_RESPONSE] = val;
        pmu->decoded &= ~GENERAL_COUNTERS;
        return PMU_MSR_DONE;
    case MSR_LOAD_LATENCY:
        return write_checked(&intel->load_latency, val, UINT16_MAX);
    case MSR_PEBS_FRONTEND:
        if (!is_v6(pmu)) {
            return PMU_MSR_FAULT;
        }
        return write_checked(&intel->frontend, val, MAKE_64BIT_MASK(0, 23));
    case MSR_PERF_METRICS:
        if (!HAS_CAPABILITY(pmu, METRICS)) {
            return PMU_MSR_FAULT;
        }
        x86_pmu_topdown_write(pmu, val);
        return PMU_MSR_DONE;
    }
    result = x86_pmu_pebs_wrmsr(pmu, msr, val);
    result = result ?: x86_pmu_arch_pebs_wrmsr(pmu, msr, val);
    return result ?: x86_pmu_lbr_wrmsr(pmu, msr, val);
}

static bool intel_rdpmc(X86PMU *pmu, uint32_t index, uint64_t *val)
{
    uint32_t n = index & ~RDPMC_FIXED;

    if (index == RDPMC_METRICS) {
        *val = x86_pmu_topdown_read(pmu);
        return HAS_CAPABILITY(pmu, METRICS);
    }
    if (n >= FIRST_FIXED) {
        return false;
    }
    n += index & RDPMC_FIXED ? FIRST_FIXED : 0;
    *val = pmu->counter[n].value;
    return pmu->present & BIT_ULL(n);
}

/* Requests that leave the L2 cache, by their type and by who answers them. */
static X86PMUEvent offcore_event(X86PMU *pmu, uint64_t filter)
{
    uint64_t l3_hit = pmu->core->offcore_l3_hit;
    uint64_t sources = 0;
    X86PMUEvent event = { 0 };

    if (filter & R_OFFCORE_ANY_RESPONSE_MASK) {
        sources |= PAST_L2;
    }
    if (l3_hit && (filter & l3_hit) == l3_hit) {
        sources |= SOURCE(L3);
    }
    if (filter & pmu->core->offcore_dram) {
        sources |= SOURCE(DRAM);
    }
    if (filter & R_OFFCORE_DATA_READ_MASK) {
        event.signals |= LOADS_FROM(sources);
    }
    if (filter & R_OFFCORE_OWNERSHIP_READ_MASK) {
        event.signals |= STORES_TO(sources);
    }
    if (!event.signals) {
        x86_pmu_not_modelled("offcore response 0x%" PRIx64 " counts zero",
                             filter);
    }
    return event;
}

static X86PMUEvent selected_event(X86PMU *pmu, int n)
{
    uint64_t code = pmu->counter[n].select &
                    (CODE_MASK | R_SELECT_EQUAL_MASK | R_SELECT_UMASK2_MASK);

    if (n >= FIRST_FIXED) {
        return fixed_events[n - FIRST_FIXED];
    }
    if (!x86_pmu_check_placement(pmu, n, code)) {
        return (X86PMUEvent) { 0 };
    }
    for (int i = 0; i < ARRAY_SIZE(pmu->core->offcore_codes); i++) {
        if (code == pmu->core->offcore_codes[i]) {
            return offcore_event(pmu, pmu->intel.offcore_response[i]);
        }
    }
    return x86_pmu_find_event(pmu->core->events, code, "event");
}

static uint64_t intel_start(X86PMU *pmu)
{
    uint64_t running = 0;

    FOR_EACH_BIT(n, pmu->intel.global_ctrl & pmu->present) {
        X86PMUCounter *c = &pmu->counter[n];

        c->levels = extract64(c->select, R_SELECT_USER_SHIFT, 2);
        if (!(c->select & R_SELECT_ENABLE_MASK) || !c->levels) {
            continue;
        }
        if (!(pmu->decoded & BIT_ULL(n))) {
            x86_pmu_set_event(pmu, n, selected_event(pmu, n));
        }
        if ((c->select & R_SELECT_ANY_THREAD_MASK) &&
            pmu->env->topo_info.threads_per_core > 1) {
            x86_pmu_not_modelled("any-thread events count their own thread");
        }
        x86_pmu_arch_pebs_start(pmu, n);
        running |= BIT_ULL(n);
    }
    return running | x86_pmu_topdown_start(pmu, running) |
           x86_pmu_pebs_start(pmu, running);
}

static void intel_overflow(X86PMU *pmu, uint64_t overflowed)
{
    uint64_t counters = overflowed & VISIBLE_COUNTERS;
    uint64_t self_reloaded = x86_pmu_acr_reload(pmu, counters);

    pmu->intel.global_status |= counters & ~self_reloaded;
    FOR_EACH_BIT(n, counters) {
        if (pmu->counter[n].select & R_SELECT_INTERRUPT_MASK) {
            x86_pmu_lbr_freeze(pmu);
            x86_pmu_request_interrupt(pmu, true);
        }
    }
    if (x86_pmu_pebs_overflow(pmu, overflowed)) {
        x86_pmu_lbr_freeze(pmu);
        x86_pmu_request_interrupt(pmu, false);
    }
}

const X86PMUVendor x86_pmu_intel = {
    .cpuid_vendor = CPUID_VENDOR_INTEL,
    .masks_lvtpc = true,
    .realize = intel_realize,
    .power_on = intel_power_on,
    .reset = intel_reset,
    .cpuid = intel_cpuid,
    .rdmsr = intel_rdmsr,
    .wrmsr = intel_wrmsr,
    .rdpmc = intel_rdpmc,
    .start = intel_start,
    .overflow = intel_overflow,
};
