/*
 * x86 PMU model: AMD's Merge event
 *
 * An odd counter that runs Merge lends itself to the even one below, which can
 * then add more than 15 in a cycle and is 64 bits wide.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MERGE_EVENT         CODE(0xfff, 0)
#define FLOPS_EVENT         CODE(0x003, 0)

/* Alone, a counter loses the low two bits of each cycle's large increment. */
#define UNMERGED_SHIFT      2

bool x86_pmu_selects_merge(X86PMU *pmu, int n)
{
    return pmu->core->has_merge &&
           (pmu->counter[n].select & CODE_EVENT_MASK) == MERGE_EVENT;
}

/* Selecting Merge narrows an odd counter even while it is disabled. */
void x86_pmu_merge_write(X86PMU *pmu, int n, uint64_t val)
{
    if (n % 2 && x86_pmu_selects_merge(pmu, n)) {
        val = (uint16_t)val;
    }
    x86_pmu_set_value(pmu, n, val);
    pmu->written_last &= ~BIT_ULL(n ^ 1);
    pmu->written_last |= BIT_ULL(n);
}

static void report_unmerged(int n)
{
    x86_pmu_violation("event 0x003 runs on counter %d without Merge, and "
                      "counts a quarter of the operations", n);
}

/* Counter @n is enabled, and its select or that of its partner has changed. */
void x86_pmu_merge_start(X86PMU *pmu, int n)
{
    X86PMUCounter *c = &pmu->counter[n];
    X86PMUEvent event = c->event;

    if ((c->select & CODE_EVENT_MASK) != FLOPS_EVENT) {
        return;
    }
    if (!c->upper) {
        event.shift = UNMERGED_SHIFT;
        event.miscounts = report_unmerged;
        x86_pmu_set_event(pmu, n, event);
    } else if (pmu->written_last & BIT_ULL(n + 1)) {
        x86_pmu_violation("the pair on counter %d was preloaded in the wrong "
                          "order: the odd half goes first", n);
    }
}
