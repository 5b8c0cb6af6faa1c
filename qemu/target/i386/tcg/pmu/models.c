/*
 * x86 PMU model: the CPUs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define EVENT(event, umask, ...)    { CODE(event, umask), { __VA_ARGS__ } }
#define PART(event, umask, signals) { CODE(event, umask), { signals }, true }

/* The cycles in which the event happens fewer than @n times. */
#define FEWER_THAN(n, event, umask, signals)                                \
    { CODE(event, umask) | R_SELECT_INVERT_MASK |                           \
      (n) << R_SELECT_THRESHOLD_SHIFT, { signals, UNIT_CYCLES } }

#define ON_IF(counters, event, applies) \
    { CODE(event, 0), CODE_EVENT_MASK, counters, applies }
#define ON(counters, event)         ON_IF(counters, event, NULL)
#define ON_UMASK(counters, event, umask) \
    { CODE(event, umask), CODE_EVENT_MASK | R_SELECT_UMASK_MASK, counters }
/* By bits 7:4 of the event */
#define ON_GROUP(counters, group)   { (group) << 4, 0xf0, counters }

#define COUNTERS(general, fixed) \
    ((general) | (uint64_t)(fixed) << FIRST_FIXED)

#define LOADS           (SIG(LOAD) | SIG(UPDATE))
#define STORES          (SIG(STORE) | SIG(UPDATE))
#define TAKEN_IF        (BRANCH(BACKWARD) | BRANCH(FORWARD))
#define CONDITIONAL     (TAKEN_IF | BRANCH(NOT_TAKEN))
#define CALLS           (BRANCH(CALL) | BRANCH(INDIRECT_CALL))
#define INDIRECT        (BRANCH(INDIRECT_JUMP) | BRANCH(INDIRECT_CALL))
#define SINGLE(kind)    BIT_ULL(SIG_SINGLE_FLOP + FLOP_##kind)
#define DOUBLE(kind)    BIT_ULL(SIG_DOUBLE_FLOP + FLOP_##kind)

/* Intel */

static const X86PMUEventRow intel_events[] = {
    EVENT(0x2e, 0x41, ACCESSES(SOURCE(DRAM))),  /* LONGEST_LAT_CACHE */
    EVENT(0x2e, 0x4f, ACCESSES(PAST_L2)),
    EVENT(0x3c, 0x00, ALL_SLOTS, UNIT_CYCLES),  /* CPU_CLK_UNHALTED */
    EVENT(0xc0, 0x00, SIG(INSN)),               /* INST_RETIRED */
    EVENT(0xc4, 0x00, RETIRED(ANY_BRANCH)),     /* BR_INST_RETIRED */
    EVENT(0xc5, 0x00, MISPREDICTED(ANY_BRANCH)), /* BR_MISP_RETIRED */
    EVENT(0xd0, 0x81, LOADS),                   /* MEM_*_RETIRED */
    EVENT(0xd0, 0x82, STORES),
    { }
};

static const X86PMUEventRow sandybridge_events[] = {
    PART(0xc4, 0x01, RETIRED(CONDITIONAL)),
    PART(0xc4, 0x02, RETIRED(CALLS)),
    PART(0xc4, 0x04, RETIRED(ANY_BRANCH)),
    PART(0xc4, 0x08, RETIRED(BRANCH(RETURN))),
    PART(0xc4, 0x10, RETIRED(BRANCH(NOT_TAKEN))),
    PART(0xc4, 0x20, RETIRED(ANY_TAKEN & ~BRANCH(FAR))),
    PART(0xc4, 0x40, RETIRED(BRANCH(FAR))),
    PART(0xc5, 0x01, MISPREDICTED(CONDITIONAL)),
    PART(0xc5, 0x02, MISPREDICTED(CALLS)),
    PART(0xc5, 0x04, MISPREDICTED(ANY_BRANCH)),
    PART(0xc5, 0x08, MISPREDICTED(BRANCH(RETURN))),
    PART(0xc5, 0x10, MISPREDICTED(BRANCH(NOT_TAKEN))),
    PART(0xc5, 0x20, MISPREDICTED(ANY_TAKEN & ~BRANCH(FAR))),
    PART(0xc5, 0x40, MISPREDICTED(BRANCH(FAR))),
    EVENT(0x0e, 0x01, SIG(INSN)),                       /* UOPS_ISSUED.ANY */
    FEWER_THAN(1, 0x0e, 0x01, FRONTEND_BOUND | BAD_SPECULATION),
    EVENT(0x3c, 0x01, ALL_SLOTS, UNIT_CYCLES, 5),       /* the bus clock */
    EVENT(0x51, 0x01, ACCESSES(PAST_L1)),               /* L1D.REPLACEMENT */
    FEWER_THAN(1, 0xb1, 0x01, BACKEND_BOUND),           /* UOPS_DISPATCHED */
    EVENT(0xc0, 0x01, SIG(INSN)),                       /* PREC_DIST */
    FEWER_THAN(16, 0xc0, 0x01, ALL_SLOTS),
    EVENT(0xc2, 0x01, SIG(INSN)),                       /* UOPS_RETIRED.ALL */
    FEWER_THAN(16, 0xc2, 0x01, ALL_SLOTS),
    EVENT(0xd0, 0xf1, LOADS),                           /* with all subsets */
    EVENT(0xd0, 0xf2, STORES),
    PART(0xd1, 0x01, LOADS_FROM(SOURCE(L1))),   /* MEM_LOAD_UOPS_RETIRED */
    PART(0xd1, 0x02, LOADS_FROM(SOURCE(L2))),
    PART(0xd1, 0x04, LOADS_FROM(SOURCE(L3))),
    { }
};

static const X86PMUPlacement sandybridge_placements[] = {
    ON_UMASK(0x4, 0x48, 0x01),          /* L1D_PEND_MISS.PENDING */
    ON_UMASK(0x4, 0xa3, 0x02),          /* CYCLE_ACTIVITY.*_L1D_PENDING */
    ON_UMASK(0x4, 0xa3, 0x06),
    ON_UMASK(0x2, 0xc0, 0x01),          /* PREC_DIST */
    ON(0x8, 0xcd),                      /* MEM_TRANS_RETIRED */
    ON(0xf, 0xd0), ON(0xf, 0xd1), ON(0xf, 0xd2), ON(0xf, 0xd3),
    { }
};

static const X86PMUPlacement ivybridge_placements[] = {
    ON_UMASK(0x4, 0x48, 0x01),
    ON_UMASK(0x4, 0xa3, 0x08),
    ON_UMASK(0x4, 0xa3, 0x0c),
    ON_UMASK(0x2, 0xc0, 0x01),
    ON(0x8, 0xcd),
    ON(0xf, 0xd0), ON(0xf, 0xd1), ON(0xf, 0xd2), ON(0xf, 0xd3),
    { }
};

#define SANDYBRIDGE_CORE                                                    \
    .events = { intel_events, sandybridge_events },                         \
    .width = 4,                                                             \
    .counters = COUNTERS(0xf, 0x7),                                         \
    .counters_if_unshared = 0xf0,                                           \
    .leaf_0a = { 0x07300403, 0, 0, 0x603 },                                 \
    .capabilities = 3 << R_CAPABILITIES_LBR_FORMAT_SHIFT |                  \
                    1 << R_CAPABILITIES_PEBS_FORMAT_SHIFT |                 \
                    R_CAPABILITIES_PEBS_TRAP_MASK |                         \
                    R_CAPABILITIES_PEBS_REGISTERS_MASK |                    \
                    R_CAPABILITIES_SMM_FREEZE_MASK |                        \
                    R_CAPABILITIES_FULL_WIDTH_MASK,                         \
    .offcore_codes = { CODE(0xb7, 0x01), CODE(0xbb, 0x01) },                \
    .offcore_l3_hit = 0x1001c0000,                                          \
    .offcore_dram = BIT_ULL(22)

static const X86PMUCore sandybridge = {
    SANDYBRIDGE_CORE,
    .placements = sandybridge_placements,
    .prec_dist_runs_alone = true,
};

static const X86PMUCore ivybridge = {
    SANDYBRIDGE_CORE,
    .placements = ivybridge_placements,
};

static const X86PMUEventRow pantherlake_events[] = {
    PART(0xc4, 0x01, RETIRED(BRANCH(BACKWARD))),
    PART(0xc4, 0x02, RETIRED(BRANCH(FORWARD))),
    PART(0xc4, 0x04, RETIRED(BRANCH(NOT_TAKEN))),
    PART(0xc4, 0x08, RETIRED(BRANCH(RETURN))),
    PART(0xc4, 0x10, RETIRED(BRANCH(INDIRECT_CALL))),
    PART(0xc4, 0x20, RETIRED(BRANCH(CALL))),
    PART(0xc4, 0x40, RETIRED(BRANCH(INDIRECT_JUMP))),
    PART(0xc4, 0x80, RETIRED(BRANCH(JUMP))),
    PART(0xc5, 0x01, MISPREDICTED(BRANCH(BACKWARD))),
    PART(0xc5, 0x02, MISPREDICTED(BRANCH(FORWARD))),
    PART(0xc5, 0x04, MISPREDICTED(BRANCH(NOT_TAKEN))),
    PART(0xc5, 0x08, MISPREDICTED(BRANCH(RETURN))),
    PART(0xc5, 0x10, MISPREDICTED(BRANCH(INDIRECT_CALL))),
    PART(0xc5, 0x20, MISPREDICTED(BRANCH(CALL))),
    PART(0xc5, 0x40, MISPREDICTED(BRANCH(INDIRECT_JUMP))),
    PART(0xc5, 0x80, MISPREDICTED(BRANCH(JUMP))),
    EVENT(0x3c, 0x01, ALL_SLOTS, UNIT_CYCLES),          /* REF_TSC_P */
    EVENT(0x9c, 0x01, FRONTEND_BOUND, UNIT_SLOTS),      /* TOPDOWN_* */
    EVENT(0xa4, 0x02, BACKEND_BOUND, UNIT_SLOTS),
    EVENT(0xc2, 0x02, RETIRING, UNIT_SLOTS),
    PART(0xd1, 0x01, LOADS_FROM(SOURCE(L1))),   /* MEM_LOAD_*RETIRED */
    PART(0xd1, 0x02, LOADS_FROM(SOURCE(L2))),
    PART(0xd1, 0x04, LOADS_FROM(SOURCE(L3))),
    { }
};

#define UMASK2(n)       ((uint64_t)(n) << R_SELECT_UMASK2_SHIFT)

static const X86PMUEventRow pantherlake_p_events[] = {
    EVENT(0x24, 0xe1, LOADS_FROM(PAST_L1)),     /* L2_RQSTS, demand reads */
    EVENT(0x51, 0x05, ACCESSES(PAST_L1)),       /* L1D.REPLACEMENT */
    EVENT(0xa4, 0x01, ALL_SLOTS, UNIT_SLOTS),   /* TOPDOWN */
    EVENT(0xa4, 0x04, BAD_SPECULATION, UNIT_SLOTS),
    EVENT(0xa4, 0x08, BAD_SPECULATION, UNIT_SLOTS),
    EVENT(0xa4, 0x10, ACCESSES(PAST_L1), UNIT_SLOTS),
    { CODE(0xc4, 0x00) | UMASK2(1), { RETIRED(BRANCH(FAR)) } },
    EVENT(0xd0, 0x87, LOADS | STORES),
    { CODE(0xd1, 0x01) | UMASK2(1), { LOADS_FROM(SOURCE(L1)) } },
    PART(0xd1, 0x08, LOADS_FROM(PAST_L1)),
    PART(0xd1, 0x10, LOADS_FROM(PAST_L2)),
    PART(0xd1, 0x20, LOADS_FROM(SOURCE(DRAM))),
    { }
};

static const X86PMUPlacement pantherlake_p_placements[] = {
    ON(0xf, 0x20),                      /* OFFCORE_REQUESTS_OUTSTANDING */
    ON_UMASK(0x4, 0x48, 0x01),          /* L1D_PENDING */
    ON_UMASK(0x4, 0x75, 0x01),          /* INST_DECODED */
    ON_UMASK(0x1, 0xa4, 0x04),          /* TOPDOWN */
    ON_UMASK(0x1, 0xa4, 0x08),
    ON_UMASK(0x8, 0xa4, 0x10),
    ON_UMASK(0x8, 0xb1, 0x01),          /* UOPS_EXECUTED */
    ON_UMASK(0x3fc, 0xcd, 0x01),        /* MEM_TRANS_RETIRED */
    ON_UMASK(0x3, 0xcd, 0x02),
    ON_UMASK(0x3ff, 0xd0, 0x87),        /* MEM_INST_RETIRED.ANY */
    ON(0xf, 0xd0), ON(0xf, 0xd1), ON(0xf, 0xd2), ON(0xf, 0xd3), ON(0xf, 0xd4),
    { }
};

static const X86PMUEventRow pantherlake_e_events[] = {
    EVENT(0x73, 0x00, BAD_SPECULATION, UNIT_SLOTS),
    EVENT(0xc2, 0x00, SIG(INSN)),               /* UOPS_RETIRED.ALL */
    EVENT(0xd1, 0x1c, LOADS_FROM(SOURCE(L3))),
    PART(0xd1, 0x40, LOADS_FROM(PAST_L1)),
    PART(0xd1, 0x80, LOADS_FROM(PAST_L2)),
    { }
};

static const X86PMUCore pantherlake_p = {
    .events = { intel_events, pantherlake_events, pantherlake_p_events },
    .placements = pantherlake_p_placements,
    .width = 8,
    .counters = COUNTERS(0x3ff, 0xf),
    .leaf_0a = { 0x0d300806, 0x280, 7, 0x8603 },
    .leaf_1a = 0x40000004,
    .leaf_23_events = 0x1dff,
    .leaf_23_pebs = 0x60060378,
    .capabilities = R_CAPABILITIES_FULL_WIDTH_MASK |
                    R_CAPABILITIES_METRICS_MASK,
    .offcore_codes = { CODE(0x2a, 0x01), CODE(0x2b, 0x01) },
    .offcore_l3_hit = 0x7e001e00000,
    .offcore_dram = BIT_ULL(31),
};

static const X86PMUCore pantherlake_e = {
    .events = { intel_events, pantherlake_events, pantherlake_e_events },
    .width = 8,
    .counters = COUNTERS(0xff, 0x77),
    .leaf_0a = { 0x0d300806, 0x280, 7, 0x8603 },
    .leaf_1a = 0x20000004,
    .leaf_23_slots = 8,
    .leaf_23_events = 0x1f7f,
    .leaf_23_pebs = 0x60060338,
    .capabilities = R_CAPABILITIES_FULL_WIDTH_MASK,
    .acr_targets = COUNTERS(0xfc, 0x3),
    .acr_causes = COUNTERS(0xfc, 0x3),
    .offcore_codes = { CODE(0xb7, 0x01), CODE(0xb7, 0x02) },
    .offcore_dram = BIT_ULL(31),
};

/*
 * AMD.  A part without signals stands for requests that the model never makes,
 * such as instruction fetches and prefetches.
 */

static const X86PMUEventRow amd_events[] = {
    PART(0x029, 0x01, SIG(LOAD)),               /* load/store dispatch */
    PART(0x029, 0x02, SIG(STORE)),
    PART(0x029, 0x04, SIG(UPDATE)),
    EVENT(0x040, 0x00, LOADS | STORES),         /* data cache accesses */
    EVENT(0x076, 0x00, ALL_SLOTS, UNIT_CYCLES), /* clocks not halted */
    EVENT(0x0c0, 0x00, SIG(INSN)),              /* retired instructions */
    EVENT(0x0c1, 0x00, SIG(INSN)),              /* ... and operations */
    EVENT(0x0c2, 0x00, RETIRED(ANY_BRANCH) | SIG(INTERRUPT)),
    EVENT(0x0c3, 0x00, MISPREDICTED(ANY_BRANCH)),
    EVENT(0x0c4, 0x00, RETIRED(ANY_TAKEN) | SIG(INTERRUPT)),
    EVENT(0x0c5, 0x00, MISPREDICTED(ANY_TAKEN)),
    EVENT(0x0c6, 0x00, RETIRED(BRANCH(FAR)) | SIG(INTERRUPT)),
    EVENT(0x0c8, 0x00, RETIRED(BRANCH(RETURN))),
    EVENT(0x0c9, 0x00, MISPREDICTED(BRANCH(RETURN))),
    EVENT(0x0ca, 0x00, MISPREDICTED(INDIRECT)),
    { }
};

static const X86PMUEventRow bulldozer_events[] = {
    PART(0x003, 0x01, SINGLE(ADD)),             /* retired SSE operations */
    PART(0x003, 0x02, SINGLE(MULTIPLY)),
    PART(0x003, 0x04, SINGLE(DIVIDE)),
    PART(0x003, 0x08, SINGLE(FUSED)),
    PART(0x003, 0x10, DOUBLE(ADD)),
    PART(0x003, 0x20, DOUBLE(MULTIPLY)),
    PART(0x003, 0x40, DOUBLE(DIVIDE)),
    PART(0x003, 0x80, DOUBLE(FUSED)),
    PART(0x041, 0x01, ACCESSES(PAST_L1)),       /* data cache misses */
    PART(0x041, 0x02, 0),
    PART(0x07d, 0x01, 0),                       /* requests to the L2 cache */
    PART(0x07d, 0x02, ACCESSES(PAST_L1)),
    PART(0x07d, 0x04, 0),
    PART(0x07e, 0x01, 0),                       /* L2 cache misses */
    PART(0x07e, 0x02, ACCESSES(PAST_L2)),
    PART(0x07e, 0x04, 0),
    /* Decoder empty, and dispatch stalls */
    EVENT(0x0d0, 0x00, FRONTEND_BOUND | BAD_SPECULATION, UNIT_CYCLES),
    EVENT(0x0d1, 0x00, BACKEND_BOUND, UNIT_CYCLES),
    { }
};

static bool has_both_nibbles(uint8_t umask)
{
    return (umask & 0xf0) && (umask & 0x0f);
}

static bool has_several_bits(uint8_t umask)
{
    return ctpop8(umask) > 1;
}

static const X86PMUPlacement bulldozer_placements[] = {
    ON_IF(0x08, 0x000, has_both_nibbles), ON_IF(0x08, 0x004, has_several_bits),
    ON(0x08, 0x003), ON(0x08, 0x00b), ON(0x08, 0x00d),
    ON_GROUP(0x38, 0x0), ON_GROUP(0x38, 0x1),

    ON(0x07, 0x023), ON(0x07, 0x031), ON(0x07, 0x043), ON(0x07, 0x045),
    ON(0x07, 0x046), ON(0x07, 0x054), ON(0x07, 0x055),
    ON(0x08, 0x02d), ON(0x09, 0x02e), ON(0x38, 0x1c0),

    ON(0x01, 0x08f), ON(0x01, 0x187), ON(0x01, 0x188),
    ON(0x3f, 0x0db), ON(0x3f, 0x0dc), ON(0x3f, 0x0dd), ON(0x3f, 0x0de),
    ON(0x3f, 0x0df), ON(0x3f, 0x1d6), ON(0x3f, 0x1d8),
    ON_GROUP(0x07, 0x6), ON_GROUP(0x07, 0x7), ON_GROUP(0x07, 0x8),
    ON_GROUP(0x07, 0x9), ON_GROUP(0x07, 0xd),

    ON_GROUP(0, 0xa), ON_GROUP(0, 0xb), ON_GROUP(0, 0xe), ON_GROUP(0, 0xf),
    { }
};

#define NODE(name)      BIT_ULL(NODE_##name)
#define NODE_MISSES     (NODE(LOAD_MISS) | NODE(STORE_MISS))

static const X86PMUEventRow bulldozer_northbridge_events[] = {
    /* DRAM accesses: page hits, misses and conflicts of each controller */
    PART(0x0e0, 0x01, NODE(DRAM) << 0),
    PART(0x0e0, 0x02, NODE(DRAM) << 1),
    PART(0x0e0, 0x04, NODE(DRAM) << 2),
    PART(0x0e0, 0x08, NODE(DRAM) << 3),
    PART(0x0e0, 0x10, NODE(DRAM) << 4),
    PART(0x0e0, 0x20, NODE(DRAM) << 5),
    /* Requests from a local CPU to local memory, and to remote memory */
    PART(0x0e9, 0xa8, NODE_MISSES),
    PART(0x0e9, 0x98, 0),
    EVENT(0x1e0, 0xff, NODE_MISSES),    /* CPU requests to DRAM on any node */
    /* Memory controller requests: writes, reads and prefetches */
    PART(0x1f0, 0x01, 0),
    PART(0x1f0, 0x02, NODE_MISSES),
    PART(0x1f0, 0x04, 0),
    /* L3 reads and misses of all cores: exclusive, shared and to modify */
    PART(0x4e0, 0xf1, NODE(LOAD_HIT) | NODE(LOAD_MISS)),
    PART(0x4e0, 0xf2, 0),
    PART(0x4e0, 0xf4, NODE(STORE_HIT) | NODE(STORE_MISS)),
    PART(0x4e0, 0xf8, 0),
    PART(0x4e1, 0xf1, NODE(LOAD_MISS)),
    PART(0x4e1, 0xf2, 0),
    PART(0x4e1, 0xf4, NODE(STORE_MISS)),
    PART(0x4e1, 0xf8, 0),
    { }
};

static const X86PMUCore bulldozer = {
    .events = { amd_events, bulldozer_events },
    .placements = bulldozer_placements,
    .width = 4,
    .counters = 0x3f,
    .northbridge_events = { bulldozer_northbridge_events },
};

static const X86PMUEventRow zen2_events[] = {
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

static const X86PMUPlacement zen2_placements[] = {
    ON(0x2a, 0xfff),                                /* Merge */
    { }
};

static const X86PMUCore zen2 = {
    .events = { amd_events, zen2_events },
    .placements = zen2_placements,
    .width = 6,
    .counters = 0x3f,
    .has_merge = true,
};

const X86PMUModel x86_pmu_models[] = {
    { "bulldozer", &x86_pmu_amd, &bulldozer },
    { "ivybridge", &x86_pmu_intel, &ivybridge },
    { "pantherlake", &x86_pmu_intel, &pantherlake_p, &pantherlake_e },
    { "sandybridge", &x86_pmu_intel, &sandybridge },
    { "zen2", &x86_pmu_amd, &zen2 },
    { }
};
