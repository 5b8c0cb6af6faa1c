/*
 * x86 PMU model: Intel's architectural last branch records
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_LBR_ARCH_H
#define I386_TCG_PMU_INTEL_LBR_ARCH_H

#include "tcg/pmu/intel/debugctl.h"

#define ARCH_LBR_MAX_DEPTH  32
#define ARCH_LBR_WORDS      3   /* of an entry: from, to and info */

typedef struct X86PMUArchLbr {
    uint64_t ctl;
    uint64_t depth;

    /* A ring, in which entry 0 is at @newest */
    uint64_t ring[ARCH_LBR_MAX_DEPTH][ARCH_LBR_WORDS];
    unsigned newest;

    /* As of the last record */
    uint64_t cycles;
    uint64_t events[4];
} X86PMUArchLbr;

static inline X86PMUArchLbr *x86_pmu_arch_lbr(X86PMU *pmu)
{
    return pmu->state[PMU_FEAT_LBR_ARCH];
}

/* Copy the @count newest entries to @words, and return where they end. */
uint64_t *x86_pmu_arch_lbr_copy(X86PMU *pmu, uint64_t *words, unsigned count);

#endif
