/*
 * x86 PMU model: time
 *
 * Cycles come from the cost model, but the TSC is QEMU's clock.  Only with
 * -icount does that follow the guest's work, and not the host's speed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_ENGINE_CLOCK_H
#define I386_TCG_PMU_ENGINE_CLOCK_H

#include "tcg/pmu/pmu.h"

typedef struct X86PMUClock {
    bool halted;
    uint64_t halted_at;
    uint64_t halted_for;
    uint64_t synced_at;         /* in unhalted ticks, as are the next two */
    uint64_t uncounted_since;
    uint64_t uncounted_for;     /* while blocks were not instrumented */
    uint64_t slots;             /* of the blocks that were */
} X86PMUClock;

unsigned x86_pmu_ticks_per_insn(void);
void x86_pmu_clock_halt(X86PMU *pmu);
void x86_pmu_clock_wake(X86PMU *pmu);

/* With -icount, only the last instruction of a block may read the clock. */
uint64_t x86_pmu_unhalted_ticks(X86PMU *pmu);

/* Blocks begin or cease to be instrumented. */
void x86_pmu_clock_counting(X86PMU *pmu, bool counting);

#endif
