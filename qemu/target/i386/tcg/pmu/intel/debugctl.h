/*
 * x86 PMU model: Intel's IA32_DEBUGCTL
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_DEBUGCTL_H
#define I386_TCG_PMU_INTEL_DEBUGCTL_H

#include "tcg/pmu/intel/perfmon.h"

/* Whether bit 0 is set.  An architectural LBR does not care. */
bool x86_pmu_debugctl_enables_lbr(X86PMU *pmu);

bool x86_pmu_debugctl_froze_lbr(X86PMU *pmu);

#endif
