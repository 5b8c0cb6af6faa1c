/*
 * x86 PMU model: where Intel's counters disturb each other
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/intel/pebs.h"

/*
 * PREC_DIST needs the other general counters of the whole core to be idle
 * (SDM Vol. 3, 18.9.4.4).  Return whether one beside counter @n runs.
 */
static bool prec_dist_is_disturbed(X86PMU *pmu, int n)
{
    uint64_t others = pmu->run.counters & GENERAL_COUNTERS & ~BIT_ULL(n);
    X86PMU *sibling = x86_pmu_sibling(pmu);

    FOR_EACH_BIT(other, others) {
        x86_pmu_violation("PREC_DIST samples with PEBS while general counter "
                          "%d runs, which displaces its samples", (int)other);
    }
    if (sibling && (sibling->run.counters & GENERAL_COUNTERS)) {
        x86_pmu_violation("PREC_DIST samples with PEBS while a general counter "
                          "of the sibling thread runs, which displaces its "
                          "samples");
        return true;
    }
    return others;
}

static void prec_dist_overflow(X86PMU *pmu, X86PMUOverflow *overflow)
{
    FOR_EACH_BIT(n, overflow->wrapped & x86_pmu_pebs(pmu)->undelayed) {
        if (prec_dist_is_disturbed(pmu, n)) {
            x86_pmu_arm(pmu, n, RETIRED(ANY_BRANCH));
        }
    }
}

DEFINE_PMU_FEATURE(PREC_DIST_ALONE,
    .name = "prec-dist-alone",
    .overflow = prec_dist_overflow,
)
