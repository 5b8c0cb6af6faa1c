/*
 * x86 PMU model: Intel's debug store
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_DEBUG_STORE_H
#define I386_TCG_PMU_INTEL_DEBUG_STORE_H

#include "tcg/pmu/intel/pebs.h"

#define MSR_PEBS_ENABLE     0x3f1

/*
 * Append a record of @words to the PEBS buffer and reload @counters, or else
 * return false.  This changes @record's byte order.
 */
bool x86_pmu_debug_store_append(X86PMU *pmu, uint64_t counters,
                                uint64_t *record, unsigned words);

#endif
