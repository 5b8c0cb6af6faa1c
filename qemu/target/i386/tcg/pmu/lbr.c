/*
 * x86 PMU model: Intel's last branch records, format 3, and IA32_DEBUGCTL
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MSR_CORE2_LBR_FROM      0x040
#define MSR_CORE2_LBR_TO        0x060
#define MSR_LBR_SELECT          0x1c8
#define MSR_LBR_TOP             0x1c9
#define MSR_DEBUGCTL            0x1d9
#define MSR_LBR_FROM            0x680
#define MSR_LBR_TO              0x6c0

#define DEBUGCTL_FREEZE_LBR     BIT_ULL(11)
#define DEBUGCTL_FREEZE_IN_SMM  BIT_ULL(14)
/* Stepping on branches, branch tracing, and freezing the counters on a PMI */
#define DEBUGCTL_NOT_MODELLED   (BIT_ULL(1) | MAKE_64BIT_MASK(6, 5) | \
                                 MAKE_64BIT_MASK(12, 2))

/* A bit of MSR_LBR_SELECT keeps its branches out of the records. */
#define SELECT_ENDS_IN_KERNEL   BIT(0)
#define SELECT_ENDS_IN_USER     BIT(1)
#define SELECT_VALID            MAKE_64BIT_MASK(0, 9)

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

/* Return where @msr is kept and which bits it has, or NULL. */
static uint64_t *find_register(X86PMU *pmu, uint32_t msr, uint64_t *valid)
{
    X86PMULbr *lbr = &pmu->lbr;

    *valid = UINT64_MAX;
    switch (msr) {
    case MSR_DEBUGCTL:
        *valid = DEBUGCTL_FREEZE_LBR | DEBUGCTL_FREEZE_IN_SMM |
                 DEBUGCTL_NOT_MODELLED |
                 (HAS_CAPABILITY(pmu, LBR_FORMAT) ? DEBUGCTL_LBR : 0);
        return &lbr->debugctl;
    case MSR_LBR_SELECT:
        *valid = SELECT_VALID;
        return &lbr->select;
    case MSR_LBR_TOP:
        *valid = LBR_ENTRIES - 1;
        return &lbr->top;
    case MSR_LBR_FROM ... MSR_LBR_FROM + LBR_ENTRIES - 1:
        return &lbr->from[msr - MSR_LBR_FROM];
    case MSR_LBR_TO ... MSR_LBR_TO + LBR_ENTRIES - 1:
        return &lbr->to[msr - MSR_LBR_TO];
    default:
        return NULL;
    }
}

/* Software tells the kind and the depth of the LBR by which registers fault. */
static bool is_other_cpus_register(uint32_t msr)
{
    return msr - MSR_CORE2_LBR_FROM < 8 || msr - MSR_CORE2_LBR_TO < 8 ||
           msr - MSR_LBR_FROM < 32 || msr - MSR_LBR_TO < 32;
}

static bool has_register(X86PMU *pmu, uint32_t msr)
{
    return msr == MSR_DEBUGCTL || HAS_CAPABILITY(pmu, LBR_FORMAT);
}

X86PMUAccess x86_pmu_lbr_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    uint64_t valid;
    uint64_t *reg = find_register(pmu, msr, &valid);

    if (!reg) {
        return is_other_cpus_register(msr) ? PMU_MSR_FAULT : PMU_MSR_UNCLAIMED;
    }
    *val = *reg;
    return has_register(pmu, msr) ? PMU_MSR_DONE : PMU_MSR_FAULT;
}

X86PMUAccess x86_pmu_lbr_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    uint64_t valid;
    uint64_t *reg = find_register(pmu, msr, &valid);

    if (!reg) {
        return is_other_cpus_register(msr) ? PMU_MSR_FAULT : PMU_MSR_UNCLAIMED;
    }
    if (!has_register(pmu, msr) || (val & ~valid)) {
        return PMU_MSR_FAULT;
    }
    if (msr == MSR_DEBUGCTL && (val & DEBUGCTL_NOT_MODELLED)) {
        x86_pmu_not_modelled("IA32_DEBUGCTL bits 0x%llx have no effect",
                             val & DEBUGCTL_NOT_MODELLED);
    }
    *reg = val;
    return PMU_MSR_DONE;
}

/* A branch was taken, and the CPU is already at the privilege level of @to. */
void x86_pmu_lbr_record(X86PMU *pmu, X86PMUBranch kind, uint64_t from,
                        uint64_t to, bool mispredicted)
{
    X86PMULbr *lbr = &pmu->lbr;
    unsigned level = pmu->env->hflags & HF_CPL_MASK ? SELECT_ENDS_IN_USER
                                                    : SELECT_ENDS_IN_KERNEL;

    if (!(lbr->debugctl & DEBUGCTL_LBR) ||
        (lbr->select & (level | select_kind[kind]))) {
        return;
    }
    lbr->top = (lbr->top + 1) % LBR_ENTRIES;
    lbr->from[lbr->top] = deposit64(from, 63, 1, mispredicted);
    lbr->to[lbr->top] = to;
}

/* A PMI is due. */
void x86_pmu_lbr_freeze(X86PMU *pmu)
{
    if (pmu->lbr.debugctl & DEBUGCTL_FREEZE_LBR) {
        pmu->lbr.debugctl &= ~DEBUGCTL_LBR;
    }
}
