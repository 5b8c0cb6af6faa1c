/*
 * x86 PMU model: events that several of AMD's CPUs share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_EVENTS_H
#define I386_TCG_PMU_AMD_EVENTS_H

#include "tcg/pmu/model.h"

extern const X86PMUEventRow x86_pmu_amd_events[];

extern const X86PMUEventRow x86_pmu_zen_events[];
extern const X86PMUPlacement x86_pmu_zen_placements[];

/* From Zen 3.  The other bits choose the core, the slice and the threads. */
extern const X86PMUEventRow x86_pmu_zen_l3_events[];

#define ZEN_L3                                                              \
    .l3 = { 6, CODE(0xff, 0xff),                                            \
            MAKE_64BIT_MASK(42, 9) | MAKE_64BIT_MASK(56, 2),                \
            { x86_pmu_zen_l3_events } }

#endif
