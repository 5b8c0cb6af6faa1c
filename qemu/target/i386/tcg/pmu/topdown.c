/*
 * x86 PMU model: Intel's PERF_METRICS register
 *
 * Each of its bytes is the share of the slots counter, out of 255, that went to
 * one cause.  The model keeps a hidden counter for each.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

static const uint64_t metrics[] = {
    RETIRING,
    BAD_SPECULATION,
    FRONTEND_BOUND,
    BACKEND_BOUND,
    /* The second level has one part of each of the four above. */
    0,                          /* heavy operations */
    BAD_SPECULATION,            /* branch mispredicts */
    FRONTEND_BOUND,             /* fetch latency */
    ACCESSES(PAST_L1),          /* memory bound */
};

/* Return the hidden counters that run along with the @running ones. */
uint64_t x86_pmu_topdown_start(X86PMU *pmu, uint64_t running)
{
    if (!(running & BIT_ULL(SLOTS_COUNTER)) ||
        !(pmu->intel.global_ctrl & GLOBAL_METRICS)) {
        return 0;
    }
    for (int i = 0; i < ARRAY_SIZE(metrics); i++) {
        int n = FIRST_METRIC + i;

        pmu->counter[n].levels = pmu->counter[SLOTS_COUNTER].levels;
        if (!(pmu->decoded & BIT_ULL(n))) {
            x86_pmu_set_event(pmu, n, (X86PMUEvent) { metrics[i], UNIT_SLOTS });
        }
    }
    return MAKE_64BIT_MASK(FIRST_METRIC, ARRAY_SIZE(metrics));
}

uint64_t x86_pmu_topdown_read(X86PMU *pmu)
{
    uint64_t slots = pmu->counter[SLOTS_COUNTER].value;
    uint64_t val = 0;

    for (int i = 0; slots && i < ARRAY_SIZE(metrics); i++) {
        uint64_t part = MIN(pmu->counter[FIRST_METRIC + i].value, slots);

        val = deposit64(val, 8 * i, 8, (part * UINT8_MAX + slots / 2) / slots);
    }
    return val;
}

void x86_pmu_topdown_write(X86PMU *pmu, uint64_t val)
{
    uint64_t slots = pmu->counter[SLOTS_COUNTER].value;

    for (int i = 0; i < ARRAY_SIZE(metrics); i++) {
        x86_pmu_set_value(pmu, FIRST_METRIC + i,
                          extract64(val, 8 * i, 8) * slots / UINT8_MAX);
    }
}
