/*
 * x86 PMU model: the registers of Intel's architectural PEBS
 *
 * They let software set up precise events, but no record is ever written.  So
 * they exist only with the CPU property x-pmu-arch-pebs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MSR_PEBS_BASE       0x3f4
#define MSR_PEBS_INDEX      0x3f5

/* The size and the address of the buffer */
#define BASE_VALID          (MAKE_64BIT_MASK(0, 4) | MAKE_64BIT_MASK(12, 40))
/* The write offset, "full", "enable" and the threshold */
#define INDEX_VALID         (MAKE_64BIT_MASK(4, 23) | MAKE_64BIT_MASK(31, 2) | \
                             MAKE_64BIT_MASK(36, 23))

#define CFG_C_ENABLE        BIT_ULL(63)

bool x86_pmu_has_arch_pebs(X86PMU *pmu)
{
    return env_archcpu(pmu->env)->pmu_arch_pebs && pmu->core->leaf_23_pebs;
}

/* CPUID lists the optional groups of a record at their bits in CFG_C. */
uint64_t x86_pmu_arch_pebs_cfg_c_bits(X86PMU *pmu)
{
    return x86_pmu_has_arch_pebs(pmu)
           ? CFG_C_ENABLE | (uint64_t)pmu->core->leaf_23_pebs << 32 : 0;
}

X86PMUAccess x86_pmu_arch_pebs_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    if (msr != MSR_PEBS_BASE && msr != MSR_PEBS_INDEX) {
        return PMU_MSR_UNCLAIMED;
    }
    *val = msr == MSR_PEBS_BASE ? pmu->intel.pebs_base : pmu->intel.pebs_index;
    return x86_pmu_has_arch_pebs(pmu) ? PMU_MSR_DONE : PMU_MSR_FAULT;
}

X86PMUAccess x86_pmu_arch_pebs_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    if (msr != MSR_PEBS_BASE && msr != MSR_PEBS_INDEX) {
        return PMU_MSR_UNCLAIMED;
    }
    if (!x86_pmu_has_arch_pebs(pmu)) {
        return PMU_MSR_FAULT;
    }
    return msr == MSR_PEBS_BASE
           ? write_checked(&pmu->intel.pebs_base, val, BASE_VALID)
           : write_checked(&pmu->intel.pebs_index, val, INDEX_VALID);
}

void x86_pmu_arch_pebs_start(X86PMU *pmu, int n)
{
    if (pmu->cfg.c[n] & CFG_C_ENABLE) {
        x86_pmu_not_modelled("architectural PEBS writes no records");
    }
}
