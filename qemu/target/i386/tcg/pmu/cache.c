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

#define LINE_BITS           6
#define USER_ADDRESS_BITS   48

/*
 * Lines are named by virtual address, which spares a page walk.  The page
 * table's address tells one process from another.
 */
static uint64_t line_of(CPUX86State *env, target_ulong addr)
{
    uint64_t space = (target_long)addr < 0 ? 0 : env->cr[3] >> TARGET_PAGE_BITS;

    return addr >> LINE_BITS ^ space << (USER_ADDRESS_BITS - LINE_BITS);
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

static void __attribute__((noinline))
look_up(X86PMU *pmu, uint64_t line, X86PMUSignal signal)
{
    X86PMUNode *node = pmu->node;
    X86PMUSource source;

    if (touch(pmu->l1[line % L1_SETS], line)) {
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

/* Most accesses go to the front of their set, cost nothing and move nothing. */
static inline void access_data(CPUX86State *env, target_ulong addr,
                               X86PMUSignal signal)
{
    X86PMU *pmu = env->pmu;
    uint64_t line = line_of(env, addr);

    if (pmu->l1[line % L1_SETS][0] != line ||
        (pmu->watched & BIT_ULL(signal + SOURCE_L1))) {
        look_up(pmu, line, signal);
    }
}

void helper_pmu_load(CPUX86State *env, target_ulong addr)
{
    access_data(env, addr, SIG_LOAD_FROM);
}

void helper_pmu_store(CPUX86State *env, target_ulong addr)
{
    access_data(env, addr, SIG_STORE_TO);
}
