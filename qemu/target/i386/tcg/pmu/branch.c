/*
 * x86 PMU model: the branch predictor
 *
 * Directions come from a tournament between a table indexed by address and one
 * indexed by address and global history.  Indirect branches go where they last
 * went after the same history, and returns come from a stack.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"
#include "exec/helper-proto.h"

/* Two bits that saturate: -2 and -1 mean no, 0 and 1 mean yes. */
static void train(int8_t *state, bool yes)
{
    *state += (yes & (*state < 1)) - (!yes & (*state > -2));
}

/*
 * Both tables learn from every branch.  One that learnt only from surprises
 * would come to expect them, and cost a second miss after each.
 */
static bool predict_direction(X86PMUPredictor *p, uint64_t from, bool taken)
{
    unsigned address = from % PREDICTOR_ENTRIES;
    unsigned path = (address ^ p->history) % PREDICTOR_ENTRIES;
    bool address_right = (p->by_address[address] >= 0) == taken;
    bool history_right = (p->by_history[path] >= 0) == taken;
    bool right = p->trust_history[address] > 0 ? history_right : address_right;

    if (address_right != history_right) {
        train(&p->trust_history[address], history_right);
    }
    train(&p->by_address[address], taken);
    train(&p->by_history[path], taken);
    p->history = p->history << 1 | taken;
    return right;
}

static bool predict_target(X86PMUPredictor *p, uint64_t from, uint64_t to)
{
    uint64_t *target = &p->target[(from ^ (p->history & 0xf)) % TARGET_ENTRIES];
    bool right = *target == to;

    *target = to;
    return right;
}

static inline void retire_branch(X86PMU *pmu, X86PMUBranch kind, uint64_t from,
                                 uint64_t to, bool predicted)
{
    pmu->env->pmu_pending[SIG_BRANCH + kind]++;
    if (!predicted) {
        x86_pmu_raise(pmu, SIG_MISPREDICT + kind);
    }
    if ((pmu->lbr.debugctl & DEBUGCTL_LBR) && kind != BRANCH_NOT_TAKEN) {
        x86_pmu_lbr_record(pmu, kind, from, to, !predicted);
    }
}

void helper_pmu_conditional(CPUX86State *env, uint32_t kind, target_ulong from,
                            target_ulong to)
{
    X86PMU *pmu = env->pmu;
    bool taken = kind != BRANCH_NOT_TAKEN;

    retire_branch(pmu, kind, from, to,
                  predict_direction(&pmu->predictor, from, taken));
}

void helper_pmu_branch(CPUX86State *env, uint32_t kind, target_ulong from,
                       target_ulong to, uint32_t insn_length)
{
    X86PMUPredictor *p = &env->pmu->predictor;
    bool predicted = true;

    if (kind == BRANCH_RETURN) {
        predicted = p->return_to[--p->depth % RETURN_ENTRIES] == to;
    } else if (kind == BRANCH_INDIRECT_JUMP || kind == BRANCH_INDIRECT_CALL) {
        predicted = predict_target(p, from, to);
    }
    if (kind == BRANCH_CALL || kind == BRANCH_INDIRECT_CALL) {
        p->return_to[p->depth++ % RETURN_ENTRIES] = from + insn_length;
    }
    retire_branch(env->pmu, kind, from, to, predicted);
}

/* A far branch may change the privilege level, and belongs to the old one. */
void x86_pmu_retire_far_branch(X86PMU *pmu, uint64_t from)
{
    retire_branch(pmu, BRANCH_FAR, from, pmu->env->eip, true);
    x86_pmu_level_may_change(pmu);
}

void helper_pmu_far_branch(CPUX86State *env, target_ulong from)
{
    x86_pmu_retire_far_branch(env->pmu, from);
}
