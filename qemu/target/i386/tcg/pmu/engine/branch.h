/*
 * x86 PMU model: the branch predictor
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_ENGINE_BRANCH_H
#define I386_TCG_PMU_ENGINE_BRANCH_H

#include "tcg/pmu/pmu.h"
#include "tcg/pmu/engine/signals.h"

#define PREDICTOR_ENTRIES   16384
#define TARGET_ENTRIES      1024
#define RETURN_ENTRIES      32

typedef struct X86PMUPredictor {
    uint32_t history;
    int8_t by_address[PREDICTOR_ENTRIES];
    int8_t by_history[PREDICTOR_ENTRIES];
    int8_t trust_history[PREDICTOR_ENTRIES];
    uint64_t target[TARGET_ENTRIES];
    uint64_t return_to[RETURN_ENTRIES];
    unsigned depth;
} X86PMUPredictor;

/* An interrupt or an exception is a far branch too. */
typedef struct X86PMUTakenBranch {
    X86PMUBranch kind;
    uint64_t from;
    uint64_t to;
    unsigned from_level;
    unsigned to_level;
    bool mispredicted;
    bool to_next;               /* a call to the instruction after it */
} X86PMUTakenBranch;

/*
 * Both vendors have a filter whose bits 8:0 keep branches out of the records:
 * those that end in the kernel, in user mode, and then by their kind.
 */
#define BRANCH_FILTER_BITS  MAKE_64BIT_MASK(0, 9)

bool x86_pmu_branch_is_filtered(const X86PMUTakenBranch *branch,
                                uint64_t filter);

#endif
