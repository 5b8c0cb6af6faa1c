/*
 * x86 PMU model: the data caches
 *
 * Two levels per CPU and a third per node, with least recently used
 * replacement.  They hold tags only, allocate on loads and stores alike, and
 * know nothing of prefetching, write-backs or coherence.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/state.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"

#define USER_ADDRESS_BITS   48

QEMU_BUILD_BUG_ON(offsetof(X86PMU, shared) != 0);

/*
 * Lines are named by virtual address, which spares a page walk.  The page
 * table's address tells one process from another.
 */
static uint64_t line_of(CPUX86State *env, target_ulong addr)
{
    uint64_t space = (target_long)addr < 0 ? 0 : env->cr[3] >> TARGET_PAGE_BITS;

    return addr >> PMU_LINE_BITS ^ space << (USER_ADDRESS_BITS - PMU_LINE_BITS);
}

/* Move a line to the front of its set, and return whether it was there. */
static bool touch(X86PMUCacheSet set, uint64_t line)
{
    uint64_t moving = line;

    for (int way = 0; way < CACHE_WAYS; way++) {
        uint64_t old = set[way];

        set[way] = moving;
        if (old == line) {
            return true;
        }
        moving = old;
    }
    return false;
}

static inline X86PMUSource access_data(X86PMU *pmu, target_ulong addr,
                                       bool store)
{
    X86PMUCaches *caches = &pmu->caches;
    X86PMUSharedCache *l3 = &pmu->node->l3;
    uint64_t line = line_of(pmu->env, addr);
    bool hit;

    if (!caches->sees_l1_hits) {
        pmu->shared.front_lines[line % PMU_L1_SETS] = addr >> PMU_LINE_BITS;
    }
    if (touch(caches->l1[line % PMU_L1_SETS], line)) {
        return SOURCE_L1;
    }
    if (touch(caches->l2[line % L2_SETS], line)) {
        return SOURCE_L2;
    }
    hit = touch(l3->sets[line % L3_SETS], line);
    if (l3->observer) {
        l3->observer(pmu->node, line, store, hit);
    }
    return hit ? SOURCE_L3 : SOURCE_DRAM;
}

/* Return whether a counter may have overflowed. */
static inline bool retire_access(X86PMU *pmu, target_ulong addr, bool store)
{
    X86PMUSource source = access_data(pmu, addr, store);

    *(store ? &pmu->retired.store : &pmu->retired.load) =
        (X86PMUDataAccess) { addr, source };
    pmu->shared.retiring_did |= store ? DID_STORE : DID_LOAD;
    x86_pmu_raise(pmu, (store ? SIG_STORE_TO : SIG_LOAD_FROM) + source);
    return pmu->env->pmu_tally & R_TALLY_SYNC_MASK;
}

void helper_pmu_load(CPUX86State *env, target_ulong addr, uint32_t stop,
                     uint64_t unsaved)
{
    if (retire_access(env->pmu, addr, false) && stop) {
        env->pmu->shared.retiring_did = DID_LOAD;
        x86_pmu_stop_block(env->pmu, GETPC(), stop, unsaved);
    }
}

void helper_pmu_store(CPUX86State *env, target_ulong addr, uint32_t stop,
                      uint64_t unsaved)
{
    if (retire_access(env->pmu, addr, true) && stop) {
        env->pmu->shared.retiring_did = DID_STORE;
        x86_pmu_stop_block(env->pmu, GETPC(), stop, unsaved);
    }
}
