/*
 * x86 PMU model: what the last instruction did
 *
 * Blocks are cut so that a counter overflows on their last instruction.
 * So only that one has to leave its address, and what it did is whatever
 * helpers have noted since.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_ENGINE_RETIRE_H
#define I386_TCG_PMU_ENGINE_RETIRE_H

#include "tcg/pmu/engine/branch.h"

/* The bits of X86PMUShared.retiring_did */
enum {
    DID_LOAD = 1,
    DID_STORE = 2,
    DID_BRANCH = 4,
};

typedef struct X86PMUDataAccess {
    uint64_t address;
    X86PMUSource source;
} X86PMUDataAccess;

typedef struct X86PMURetired {
    X86PMUDataAccess load;
    X86PMUDataAccess store;
    X86PMUTakenBranch branch;   /* or one that was not taken */
} X86PMURetired;

/* This needs X86PMURun.needs_retired_ip, and the others the data. */
uint64_t x86_pmu_retired_ip(X86PMU *pmu);

/* Return the access that could have raised @signals, or NULL. */
const X86PMUDataAccess *x86_pmu_retired_access(X86PMU *pmu, uint64_t signals);

/* Return NULL if it was no branch, or if nothing predicts branches. */
const X86PMUTakenBranch *x86_pmu_retired_branch(X86PMU *pmu);

/* In cycles */
unsigned x86_pmu_latency(X86PMU *pmu, X86PMUSource source);

/*
 * Leave the block after the instruction that called a helper from @retaddr,
 * and has completed.  @unsaved is the tally that the block has yet to add.
 */
G_NORETURN void x86_pmu_stop_block(X86PMU *pmu, uintptr_t retaddr,
                                   uint32_t stop, uint64_t unsaved);

#endif
