/*
 * x86 PMU model: AMD's PerfMonV2
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_PERFMON_V2_H
#define I386_TCG_PMU_AMD_PERFMON_V2_H

#include "tcg/pmu/amd/core.h"

#define STATUS_LBR_FROZEN   BIT_ULL(58)

typedef struct X86PMUPerfmonV2 {
    uint64_t status;
    uint64_t ctrl;
} X86PMUPerfmonV2;

static inline X86PMUPerfmonV2 *x86_pmu_perfmon_v2(X86PMU *pmu)
{
    return pmu->state[PMU_FEAT_PERFMON_V2];
}

#endif
