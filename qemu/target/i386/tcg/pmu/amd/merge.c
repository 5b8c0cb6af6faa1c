/*
 * x86 PMU model: AMD's Merge event
 *
 * An odd counter that runs Merge lends itself to the even one below, which
 * can then add more than 15 in a cycle and is 64 bits wide.  See the PPR for
 * Family 17h, "Large Increment per Cycle Events".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/amd/merge.h"

#define MERGE_EVENT         CODE(0xfff, 0)

/* Alone, a counter loses the low two bits of each cycle's large increment. */
#define FLOPS_EVENT         CODE(0x003, 0)
#define UNMERGED_DIVISOR    4

typedef struct X86PMUMerge {
    /* Even counters whose odd half has been changed since they were written */
    uint64_t out_of_order;
} X86PMUMerge;

static bool selects_merge(X86PMU *pmu, int n)
{
    return (pmu->counter[n].select & CODE_EVENT_MASK) == MERGE_EVENT;
}

static bool is_merged(X86PMU *pmu, int n)
{
    return n % 2 == 0 && selects_merge(pmu, n + 1) &&
           (pmu->counter[n + 1].select & R_SELECT_ENABLE_MASK);
}

uint64_t x86_pmu_merge_preload(X86PMU *pmu, int n, uint64_t val)
{
    X86PMUMerge *merge = pmu->state[PMU_FEAT_MERGE];

    if (n % 2 == 0) {
        merge->out_of_order &= ~BIT_ULL(n);
        return val;
    }
    if ((uint16_t)val != (uint16_t)pmu->counter[n].value) {
        merge->out_of_order |= BIT_ULL(n - 1);
    }
    /* Selecting Merge narrows an odd counter even while it is disabled. */
    return selects_merge(pmu, n) ? (uint16_t)val : val;
}

static uint64_t count_unmerged(X86PMU *pmu, int n, uint64_t units)
{
    x86_pmu_violation("event 0x003 runs on counter %d without Merge, and "
                      "counts a quarter of the operations", n);
    return units;
}

/* The PPR gives the order, and does not say what a pair holds otherwise. */
static uint64_t count_merged(X86PMU *pmu, int n, uint64_t units)
{
    X86PMUMerge *merge = pmu->state[PMU_FEAT_MERGE];

    if (merge->out_of_order & BIT_ULL(n)) {
        x86_pmu_violation("the pair on counter %d was preloaded in the wrong "
                          "order: the odd half goes first", n);
    }
    return units;
}

static bool is_large(X86PMU *pmu, uint64_t code)
{
    for (int i = 0; i < ARRAY_SIZE(pmu->core->merge.large_events); i++) {
        uint16_t event = pmu->core->merge.large_events[i];

        if (event && (code & CODE_EVENT_MASK) == CODE(event, 0)) {
            return true;
        }
    }
    return false;
}

static bool merge_decode(X86PMU *pmu, int n, X86PMUEvent *event)
{
    uint64_t code = pmu->counter[n].code;

    if (!is_large(pmu, code)) {
        return selects_merge(pmu, n);
    }
    *event = x86_pmu_find_event(pmu->core->events, code, "event");
    if (is_merged(pmu, n)) {
        event->miscount = count_merged;
    } else {
        event->divisor = UNMERGED_DIVISOR;
        /* Zen 3's event 0x05F is defined to count so, which is no fault. */
        if ((code & CODE_EVENT_MASK) == FLOPS_EVENT) {
            event->miscount = count_unmerged;
        }
    }
    return true;
}

static void merge_start(X86PMU *pmu)
{
    FOR_EACH_BIT(n, pmu->present) {
        pmu->counter[n].upper = is_merged(pmu, n) ? &pmu->counter[n + 1] : NULL;
    }
}

DEFINE_PMU_FEATURE(MERGE,
    .name = "merge",
    .state_size = sizeof(X86PMUMerge),
    .decode = merge_decode,
    .start = merge_start,
)
