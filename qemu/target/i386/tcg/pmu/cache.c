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
#include "internal.h"
#include "exec/helper-proto.h"

#define USER_ADDRESS_BITS   48

QEMU_BUILD_BUG_ON(offsetof(X86PMU, front_lines) != 0);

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

static void access_data(CPUX86State *env, target_ulong addr,
                        X86PMUSignal signal)
{
    X86PMU *pmu = env->pmu;
    X86PMUNode *node = pmu->node;
    uint64_t line = line_of(env, addr);
    X86PMUSource source;

    if (!pmu->counts_l1_hits) {
        pmu->front_lines[line % PMU_L1_SETS] = addr >> PMU_LINE_BITS;
    }
    if (touch(pmu->l1[line % PMU_L1_SETS], line)) {
        source = SOURCE_L1;
    } else if (touch(pmu->l2[line % L2_SETS], line)) {
        source = SOURCE_L2;
    } else {
        bool hit = touch(node->l3[line % L3_SETS], line);

        if (node->signals) {
            x86_pmu_nb_request(node, line, signal == SIG_STORE_TO, hit);
        }
        source = hit ? SOURCE_L3 : SOURCE_DRAM;
    }
    x86_pmu_raise(pmu, signal + source);
}

void helper_pmu_load(CPUX86State *env, target_ulong addr)
{
    access_data(env, addr, SIG_LOAD_FROM);
}

void helper_pmu_store(CPUX86State *env, target_ulong addr)
{
    access_data(env, addr, SIG_STORE_TO);
}
