/*
 * x86 PMU model: the state of one CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_STATE_H
#define I386_TCG_PMU_STATE_H

#include "tcg/pmu/model.h"
#include "tcg/pmu/notice.h"
#include "tcg/pmu/engine/branch.h"
#include "tcg/pmu/engine/cache.h"
#include "tcg/pmu/engine/clock.h"
#include "tcg/pmu/engine/count.h"
#include "tcg/pmu/engine/retire.h"

/* What the CPUs of one socket share.  It outlives them. */
struct X86PMUNode {
    void *state[PMU_FEAT_COUNT];

    /* A reset of the machine clears everything from here on. */
    struct {} start_reset_fields;

    X86PMUSharedCache l3;
};

/* What the registers ask of the engine.  The start hooks fill it in afresh. */
typedef struct X86PMURun {
    uint64_t counters;
    void (*record_branch)(X86PMU *pmu, const X86PMUTakenBranch *branch);
    bool needs_retired_ip;
    bool needs_retired_data;
} X86PMURun;

struct X86PMU {
    X86PMUShared shared;
    CPUX86State *env;
    const X86PMUModel *model;
    const X86PMUCore *core;
    X86PMUNode *node;
    GHashTable *registers;
    void *state[PMU_FEAT_COUNT];
    Error *migration_blocker;
    uint64_t present;           /* the counters that this CPU has */
    bool masks_lvtpc;           /* on delivering an interrupt */
    unsigned cost[SIG_COUNT];   /* in issue slots */

    /* A reset of the machine clears everything from here on. */
    struct {} start_reset_fields;

    X86PMURun run;
    X86PMUPlan plan;
    uint64_t decoded;           /* counters whose event matches their select */
    uint64_t armed;             /* those that wait for their trigger */
    bool interrupt_waiting;
    X86PMUCounter counter[MAX_COUNTERS];

    X86PMUClock clock;
    X86PMURetired retired;
    X86PMUPredictor predictor;
    X86PMUCaches caches;
};

static inline bool x86_pmu_has(X86PMU *pmu, X86PMUFeatureBit feature)
{
    return pmu->core->features & BIT_ULL(feature);
}

/* Return the other thread of this core, or NULL. */
X86PMU *x86_pmu_sibling(X86PMU *pmu);

/* Count a signal that the translator cannot foresee. */
static inline void x86_pmu_raise(X86PMU *pmu, X86PMUSignal signal)
{
    X86PMUPlan *plan = &pmu->plan;

    pmu->env->pmu_pending[signal]++;
    plan->slots_left -= pmu->cost[signal];
    plan->raises_left -= extract64(plan->watched, signal, 1);
    if (plan->slots_left < 0 || plan->raises_left < 0) {
        pmu->env->pmu_tally |= R_TALLY_SYNC_MASK;
    }
}

#endif
