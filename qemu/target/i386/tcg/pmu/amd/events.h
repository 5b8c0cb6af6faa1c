/*
 * x86 PMU model: events that all of AMD's CPUs share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_AMD_EVENTS_H
#define I386_TCG_PMU_AMD_EVENTS_H

#include "tcg/pmu/model.h"

extern const X86PMUEventRow x86_pmu_amd_events[];

#endif
