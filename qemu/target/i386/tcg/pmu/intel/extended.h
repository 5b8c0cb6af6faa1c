/*
 * x86 PMU model: Intel's extended counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_EXTENDED_H
#define I386_TCG_PMU_INTEL_EXTENDED_H

#include "tcg/pmu/intel/perfmon.h"

/* Counter n has four registers from MSR_COUNTER + 4 * n. */
#define MSR_COUNTER         0x1900
#define MSR_COUNTER_SELECT  0x1901
#define MSR_COUNTER_CFG_B   0x1902
#define MSR_COUNTER_CFG_C   0x1903
#define MSR_COUNTER_STRIDE  4

/* Sub-leaf 0 EAX has a bit for each sub-leaf that exists. */
#define CPUID_EXTENDED      0x23

typedef struct X86PMUExtended {
    uint64_t cfg_c[FIRST_HIDDEN];
    uint64_t cfg_c_valid;       /* other features add bits at power-on */
} X86PMUExtended;

static inline X86PMUExtended *x86_pmu_extended(X86PMU *pmu)
{
    return pmu->state[PMU_FEAT_EXTENDED];
}

/* Load counter @n from its CFG_C. */
void x86_pmu_extended_reload(X86PMU *pmu, int n);

#endif
