/*
 * x86 PMU model: AMD Zen 2
 *
 * See the PPR for Family 17h, model 31h, "Core Performance Monitor Counters".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/amd/events.h"

static const X86PMUEventRow events[] = {
    PART(0x003, 0x01, SINGLE(ADD) | DOUBLE(ADD)),   /* FP_RET_SSE_AVX_OPS */
    PART(0x003, 0x02, SINGLE(MULTIPLY) | DOUBLE(MULTIPLY)),
    PART(0x003, 0x04, SINGLE(DIVIDE) | DOUBLE(DIVIDE)),
    PART(0x003, 0x08, SINGLE(FUSED) | DOUBLE(FUSED)),
    PART(0x003, 0xf0, 0),
    PART(0x060, 0x80, LOADS_FROM(PAST_L1)),         /* L2_REQUEST_G1 */
    PART(0x060, 0x40, STORES_TO(PAST_L1)),
    PART(0x060, 0x20, 0), PART(0x060, 0x10, 0), PART(0x060, 0x08, 0),
    PART(0x060, 0x04, 0), PART(0x060, 0x02, 0), PART(0x060, 0x01, 0),
    PART(0x064, 0x40, LOADS_FROM(SOURCE(L2))),      /* L2_CACHE_REQ_STAT */
    PART(0x064, 0x10, STORES_TO(SOURCE(L2))),
    PART(0x064, 0x08, ACCESSES(PAST_L2)),
    PART(0x064, 0x80, 0), PART(0x064, 0x20, 0), PART(0x064, 0x04, 0),
    PART(0x064, 0x02, 0), PART(0x064, 0x01, 0),
    /* The micro-op queue is empty */
    EVENT(0x0a9, 0x00, FRONTEND_BOUND | BAD_SPECULATION, UNIT_CYCLES),
    EVENT(0x0d1, 0x00, RETIRED(CONDITIONAL)),       /* EX_RET_COND */
    EVENT(0x0d2, 0x00, MISPREDICTED(CONDITIONAL)),
    { }
};

static const X86PMUPlacement placements[] = {
    ON(0x2a, 0xfff),                                /* Merge */
    { }
};

static const X86PMUCore core = {
    .features = FEATURE(APERF) | FEATURE(AMD_CORE) | FEATURE(MERGE),
    .events = { x86_pmu_amd_events, events },
    .placements = placements,
    .width = 6,
    .counters = 0x3f,
    .merge.large_events = { 0x003 },
};

DEFINE_PMU_MODEL(
    .name = "zen2",
    .vendor = CPUID_VENDOR_AMD,
    .base_cpu = "EPYC-Rome,svm=off",
    .has_threads = true,
    .has_nodes = true,
    .core = &core,
)
