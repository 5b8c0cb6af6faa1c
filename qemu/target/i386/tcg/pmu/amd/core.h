/*
 * x86 PMU model: AMD's core counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_CORE_H
#define I386_TCG_PMU_AMD_CORE_H

#include "tcg/pmu/state.h"

/* All of AMD's counters have a select and then a value, side by side. */
#define MSR_COUNTER_STRIDE  2

#define CPUID_PERFMON       0x80000022

#define AMD_CODE_MASK       (CODE_MASK | CODE_EVENT_MASK)

typedef struct X86PMUAmdCore {
    uint64_t debugctl;
} X86PMUAmdCore;

#endif
