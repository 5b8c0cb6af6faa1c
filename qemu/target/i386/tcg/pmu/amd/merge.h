/*
 * x86 PMU model: AMD's Merge event
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_MERGE_H
#define I386_TCG_PMU_AMD_MERGE_H

#include "tcg/pmu/state.h"

/* Software writes @val to counter @n.  Return what the counter keeps. */
uint64_t x86_pmu_merge_preload(X86PMU *pmu, int n, uint64_t val);

#endif
