/*
 * x86 PMU model: Intel's model-specific last branch records
 *
 * See the SDM, Vol. 3, 17.4.8 for the stack and 17.8 for the filter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/intel/debugctl.h"

#define MSR_CORE2_LBR_FROM      0x040
#define MSR_CORE2_LBR_TO        0x060
#define CORE2_ENTRIES           8
#define MSR_LBR_SELECT          0x1c8
#define MSR_LBR_TOP             0x1c9
#define MSR_LBR_FROM            0x680
#define MSR_LBR_TO              0x6c0
#define MAX_ENTRIES             32

/* A bit of MSR_LBR_SELECT keeps its branches out of the records. */
#define SELECT_ENDS_IN_KERNEL   BIT(0)
#define SELECT_ENDS_IN_USER     BIT(1)
#define SELECT_FILTERS          MAKE_64BIT_MASK(0, 9)

static const uint16_t select_kind[BRANCH_KINDS] = {
    [BRANCH_BACKWARD] = BIT(2),
    [BRANCH_FORWARD] = BIT(2),
    [BRANCH_CALL] = BIT(3),
    [BRANCH_INDIRECT_CALL] = BIT(4),
    [BRANCH_RETURN] = BIT(5),
    [BRANCH_INDIRECT_JUMP] = BIT(6),
    [BRANCH_JUMP] = BIT(7),
    [BRANCH_FAR] = BIT(8),
};

typedef struct X86PMULegacyLbr {
    uint64_t select;
    uint64_t top;
    uint64_t from[MAX_ENTRIES];
    uint64_t to[MAX_ENTRIES];
} X86PMULegacyLbr;

static bool has_entry(X86PMU *pmu, int n)
{
    return n < pmu->core->lbr.entries;
}

static uint64_t top_bits(X86PMU *pmu)
{
    return pmu->core->lbr.entries - 1;
}

/* Software tells the kind and the depth of the LBR by which registers fault. */
static const X86PMURegister registers[] = {
    { MSR_CORE2_LBR_FROM, CORE2_ENTRIES, .exists = x86_pmu_msr_never_exists },
    { MSR_CORE2_LBR_TO, CORE2_ENTRIES, .exists = x86_pmu_msr_never_exists },
    { MSR_LBR_SELECT, .valid = SELECT_FILTERS,
      STORED_IN(X86PMULegacyLbr, select) },
    { MSR_LBR_TOP, .valid_on = top_bits, STORED_IN(X86PMULegacyLbr, top) },
    { MSR_LBR_FROM, MAX_ENTRIES, .exists = has_entry, .valid = UINT64_MAX,
      STORED_IN(X86PMULegacyLbr, from) },
    { MSR_LBR_TO, MAX_ENTRIES, .exists = has_entry, .valid = UINT64_MAX,
      STORED_IN(X86PMULegacyLbr, to) },
    { }
};

static void record_branch(X86PMU *pmu, const X86PMUTakenBranch *branch)
{
    X86PMULegacyLbr *lbr = pmu->state[PMU_FEAT_LBR_LEGACY];
    unsigned level = branch->to_level == LEVEL_USER ? SELECT_ENDS_IN_USER
                                                    : SELECT_ENDS_IN_KERNEL;

    if (!x86_pmu_debugctl_enables_lbr(pmu) || x86_pmu_debugctl_froze_lbr(pmu) ||
        (lbr->select & (level | select_kind[branch->kind]))) {
        return;
    }
    lbr->top = (lbr->top + 1) & top_bits(pmu);
    lbr->from[lbr->top] = deposit64(branch->from, 63, 1, branch->mispredicted);
    lbr->to[lbr->top] = branch->to;
}

static void lbr_start(X86PMU *pmu)
{
    if (x86_pmu_debugctl_enables_lbr(pmu)) {
        pmu->run.record_branch = record_branch;
    }
}

DEFINE_PMU_FEATURE(LBR_LEGACY,
    .name = "lbr-legacy",
    .vendor = CPUID_VENDOR_INTEL,
    .registers = registers,
    .state_size = sizeof(X86PMULegacyLbr),
    .start = lbr_start,
)
