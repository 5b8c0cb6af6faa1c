/*
 * x86 PMU model: the data caches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_ENGINE_CACHE_H
#define I386_TCG_PMU_ENGINE_CACHE_H

#include "tcg/pmu/engine/signals.h"

#define CACHE_WAYS          8
#define L2_SETS             512
#define L3_SETS             8192

typedef struct X86PMUNode X86PMUNode;

/* The lines that a set holds, most recently used first. */
typedef uint64_t X86PMUCacheSet[CACHE_WAYS];

typedef struct X86PMUCaches {
    bool sees_l1_hits;
    X86PMUCacheSet l1[PMU_L1_SETS];
    X86PMUCacheSet l2[L2_SETS];
} X86PMUCaches;

typedef struct X86PMUSharedCache {
    X86PMUCacheSet sets[L3_SETS];

    /* If set, this is told of each line that a core asks for. */
    void (*observer)(X86PMUNode *node, uint64_t line, bool store, bool hit);
} X86PMUSharedCache;

#endif
