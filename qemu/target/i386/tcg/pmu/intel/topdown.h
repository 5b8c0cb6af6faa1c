/*
 * x86 PMU model: Intel's PERF_METRICS register
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_TOPDOWN_H
#define I386_TCG_PMU_INTEL_TOPDOWN_H

#include "tcg/pmu/intel/perfmon.h"

#define SLOTS_COUNTER       (FIRST_FIXED + 3)

uint64_t x86_pmu_topdown_read(X86PMU *pmu, int n);

#endif
