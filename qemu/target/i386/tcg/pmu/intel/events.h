/*
 * x86 PMU model: events that several of Intel's CPUs share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTEL_EVENTS_H
#define I386_TCG_PMU_INTEL_EVENTS_H

#include "tcg/pmu/model.h"

/* The TSC runs at 1 GHz with -icount, and the bus at 100 MHz. */
#define BUS_CYCLES          .divisor = 10, REFERENCE_CYCLES

extern const X86PMUEventRow x86_pmu_intel_events[];

/* From Sandy Bridge to Skylake */
extern const X86PMUEventRow x86_pmu_intel_core_events[];

#endif
