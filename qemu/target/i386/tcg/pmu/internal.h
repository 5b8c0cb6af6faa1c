/*
 * x86 PMU model: state and interfaces shared by its parts
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_INTERNAL_H
#define I386_TCG_PMU_INTERNAL_H

#include "qemu/bitops.h"
#include "pmu.h"
#include "signals.h"

#define COUNTER_MASK        MAKE_64BIT_MASK(0, 48)

/* The event select register, as far as Intel and AMD agree on it. */
FIELD(SELECT, EVENT, 0, 8)
FIELD(SELECT, UMASK, 8, 8)
FIELD(SELECT, USER, 16, 1)
FIELD(SELECT, KERNEL, 17, 1)
FIELD(SELECT, EDGE, 18, 1)
FIELD(SELECT, INTERRUPT, 20, 1)
FIELD(SELECT, ENABLE, 22, 1)
FIELD(SELECT, INVERT, 23, 1)
FIELD(SELECT, THRESHOLD, 24, 8)
/* AMD only */
FIELD(SELECT, EVENT_HIGH, 32, 4)
FIELD(SELECT, GUEST, 40, 1)
FIELD(SELECT, HOST, 41, 1)
/* Intel only */
FIELD(SELECT, ANY_THREAD, 21, 1)
FIELD(SELECT, EQUAL, 36, 1)
FIELD(SELECT, UMASK2, 40, 8)

/* A code is the part of an event select that says what is counted. */
#define CODE(event, umask) \
    (((event) & 0xff) | (umask) << 8 | (uint64_t)((event) >> 8) << 32)
#define CODE_EVENT_MASK     (R_SELECT_EVENT_MASK | R_SELECT_EVENT_HIGH_MASK)
#define CODE_MASK           (CODE_EVENT_MASK | R_SELECT_UMASK_MASK |        \
                             R_SELECT_EDGE_MASK | R_SELECT_INVERT_MASK |    \
                             R_SELECT_THRESHOLD_MASK)

/* Sets of signals */
#define SIG(name)           BIT_ULL(SIG_##name)
#define BRANCH(kind)        BIT_ULL(BRANCH_##kind)
#define ANY_BRANCH          MAKE_64BIT_MASK(0, BRANCH_KINDS)
#define ANY_TAKEN           (ANY_BRANCH & ~BRANCH(NOT_TAKEN))
#define RETIRED(kinds)      ((kinds) << SIG_BRANCH)
#define MISPREDICTED(kinds) ((kinds) << SIG_MISPREDICT)
#define SOURCE(name)        BIT_ULL(SOURCE_##name)
#define PAST_L2             (SOURCE(L3) | SOURCE(DRAM))
#define PAST_L1             (SOURCE(L2) | PAST_L2)
#define LOADS_FROM(sources) ((sources) << SIG_LOAD_FROM)
#define STORES_TO(sources)  ((sources) << SIG_STORE_TO)
#define ACCESSES(sources)   (LOADS_FROM(sources) | STORES_TO(sources))

/* Every issue slot is spent on one of these four. */
#define RETIRING            SIG(INSN)
#define BAD_SPECULATION     MISPREDICTED(ANY_BRANCH)
#define FRONTEND_BOUND      RETIRED(ANY_TAKEN)
#define BACKEND_BOUND       (SIG(DIVIDE) | ACCESSES(PAST_L1))
#define ALL_SLOTS           (RETIRING | BAD_SPECULATION | FRONTEND_BOUND | \
                             BACKEND_BOUND)

typedef enum X86PMUUnit {
    UNIT_OCCURRENCES,
    UNIT_SLOTS,                 /* the issue slots that the signals cost */
    UNIT_CYCLES,
} X86PMUUnit;

typedef struct X86PMUEvent {
    uint64_t signals;
    X86PMUUnit unit;
    unsigned shift;             /* one count takes 1 << shift units */
    void (*miscounts)(int n);   /* to be called when counter @n first counts */
} X86PMUEvent;

/*
 * A row of an event table, which ends with a row of zeros.  Rows marked as
 * partial add up when a unit mask holds the bits of several.
 */
typedef struct X86PMUEventRow {
    uint64_t code;
    X86PMUEvent event;
    bool partial;
} X86PMUEventRow;

/* The tables of one PMU, up to a NULL.  A code is in one of them at most. */
typedef const X86PMUEventRow *X86PMUEventTables[4];

/*
 * The first row that matches a code gives the general counters that can count
 * it.  If none does, all can.  The table ends with a row of zeros.
 */
typedef struct X86PMUPlacement {
    uint64_t code;
    uint64_t code_mask;
    uint32_t counters;
    bool (*applies)(uint8_t umask);
} X86PMUPlacement;

typedef struct X86PMUVendor {
    const char *cpuid_vendor;
    bool masks_lvtpc;           /* on delivering an interrupt */
    void (*realize)(X86PMU *pmu);
    void (*power_on)(X86PMU *pmu);      /* what is not zero after a reset */
    void (*reset)(X86PMU *pmu);         /* after INIT too */
    void (*cpuid)(X86PMU *pmu, uint32_t leaf, uint32_t subleaf);
    X86PMUAccess (*rdmsr)(X86PMU *pmu, uint32_t msr, uint64_t *val);
    X86PMUAccess (*wrmsr)(X86PMU *pmu, uint32_t msr, uint64_t val);
    bool (*rdpmc)(X86PMU *pmu, uint32_t index, uint64_t *val);
    /* Return the counters that the registers now start, ready to count. */
    uint64_t (*start)(X86PMU *pmu);
    void (*overflow)(X86PMU *pmu, uint64_t counters);
} X86PMUVendor;

/* One type of core.  Sets of counters are laid out like X86PMU.counter. */
typedef struct X86PMUCore {
    X86PMUEventTables events;
    const X86PMUPlacement *placements;
    unsigned width;             /* issue slots per cycle */
    uint64_t counters;
    uint64_t counters_if_unshared;      /* more, with one thread per core */

    /* Intel */
    uint32_t leaf_0a[4];
    uint32_t leaf_1a;
    uint32_t leaf_23_slots;     /* sub-leaf 0 ECX */
    uint32_t leaf_23_events;    /* sub-leaf 3 EAX */
    uint32_t leaf_23_pebs;      /* sub-leaf 4 EBX */
    uint64_t capabilities;      /* IA32_PERF_CAPABILITIES */
    uint64_t acr_targets;
    uint64_t acr_causes;
    uint16_t offcore_codes[2];
    uint64_t offcore_l3_hit;    /* response bits that select every L3 hit */
    uint64_t offcore_dram;      /* and those for local DRAM */
    bool prec_dist_runs_alone;

    /* AMD */
    bool has_merge;
    X86PMUEventTables northbridge_events;
} X86PMUCore;

typedef struct X86PMUModel {
    const char *name;
    const X86PMUVendor *vendor;
    const X86PMUCore *core;
    const X86PMUCore *efficient_core;   /* of a hybrid CPU */
} X86PMUModel;

/* Signals fall into classes by how they are kept from passing an overflow. */
typedef enum X86PMUClass {
    CLASS_INSNS,                /* the fields of the tally, in order */
    CLASS_LOADS,
    CLASS_STORES,
    CLASS_BRANCHES,
    CLASS_OTHER,
    CLASS_RAISED,               /* by x86_pmu_raise() */
    CLASS_COUNT,
} X86PMUClass;

/* In the order of the bits of an event select */
enum {
    LEVEL_USER = 1,
    LEVEL_KERNEL = 2,
};

typedef struct X86PMUCounter {
    uint64_t value;
    uint64_t select;
    unsigned levels;
    struct X86PMUCounter *upper;        /* holds bits 63:48 of a pair */

    /* Set by x86_pmu_set_event() */
    X86PMUEvent event;
    unsigned units_per_count;
    unsigned units_left_over;
    unsigned classes;                   /* how many have a weight */
    unsigned weight[CLASS_COUNT];       /* the most units one signal adds */
} X86PMUCounter;

/*
 * Counters are numbered like the bits of Intel's global registers.  Those
 * from FIRST_METRIC on are the model's own, and software never sees them.
 */
enum {
    FIRST_FIXED = 32,
    FIRST_METRIC = 48,
    FIRST_PEBS_TRIGGER = 56,
    KERNEL_ODOMETER = 62,
    SKID_COUNTER = 63,
    MAX_COUNTERS,
};

#define GENERAL_COUNTERS    MAKE_64BIT_MASK(0, FIRST_FIXED)
#define VISIBLE_COUNTERS    MAKE_64BIT_MASK(0, FIRST_METRIC)

#define FOR_EACH_BIT(bit, set) \
    for (uint64_t bit##_rest = (set), bit; \
         bit = ctz64(bit##_rest), bit##_rest; \
         bit##_rest &= bit##_rest - 1)

/* The number of a register, if @msr is one of @count that are @step apart. */
static inline int msr_index(uint32_t msr, uint32_t first, unsigned step,
                            unsigned count)
{
    uint32_t offset = msr - first;

    return offset % step == 0 && offset / step < count ? offset / step : -1;
}

static inline X86PMUAccess write_checked(uint64_t *reg, uint64_t val,
                                         uint64_t valid)
{
    if (val & ~valid) {
        return PMU_MSR_FAULT;
    }
    *reg = val;
    return PMU_MSR_DONE;
}

#define CACHE_WAYS          8
#define L2_SETS             512
#define L3_SETS             8192

/* The lines that a set holds, most recently used first. */
typedef uint64_t X86PMUCacheSet[CACHE_WAYS];

/* What the events of a northbridge are sums of. */
typedef enum X86PMUNodeSignal {
    NODE_LOAD_HIT,              /* in the L3 cache */
    NODE_STORE_HIT,
    NODE_LOAD_MISS,
    NODE_STORE_MISS,
    NODE_DRAM,                  /* + 3 * controller + X86PMUPage */
    NODE_SIGNALS = NODE_DRAM + 6,
} X86PMUNodeSignal;

typedef enum X86PMUPage {
    PAGE_HIT,
    PAGE_MISS,
    PAGE_CONFLICT,
} X86PMUPage;

#define NB_COUNTERS         4
#define DRAM_BANKS          8

/* What the cores of one socket share. */
typedef struct X86PMUNode {
    X86PMUCacheSet l3[L3_SETS];
    uint64_t open_page[2][DRAM_BANKS];
    struct {
        uint64_t value;
        uint64_t select;
        uint64_t signals;
    } counter[NB_COUNTERS];
    uint64_t signals;           /* of all its running counters */
} X86PMUNode;

#define PREDICTOR_ENTRIES   16384
#define TARGET_ENTRIES      1024
#define RETURN_ENTRIES      32

typedef struct X86PMUPredictor {
    uint32_t history;
    int8_t by_address[PREDICTOR_ENTRIES];
    int8_t by_history[PREDICTOR_ENTRIES];
    int8_t trust_history[PREDICTOR_ENTRIES];
    uint64_t target[TARGET_ENTRIES];
    uint64_t return_to[RETURN_ENTRIES];
    unsigned depth;
} X86PMUPredictor;

#define LBR_ENTRIES         16

typedef struct X86PMULbr {
    uint64_t debugctl;
    uint64_t select;
    uint64_t top;
    uint64_t from[LBR_ENTRIES];
    uint64_t to[LBR_ENTRIES];
} X86PMULbr;

typedef struct X86PMUIntel {
    uint64_t global_ctrl;
    uint64_t global_status;
    uint64_t fixed_ctrl;
    uint64_t offcore_response[2];
    uint64_t load_latency;
    uint64_t frontend;
    uint64_t ds_area;
    uint64_t pebs_enable;
    uint64_t pebs_armed;
    uint64_t pebs_base;
    uint64_t pebs_index;
} X86PMUIntel;

struct X86PMU {
    X86PMUFrontLines front_lines;
    CPUX86State *env;
    const X86PMUVendor *vendor;
    const X86PMUCore *core;
    X86PMUNode *node;
    Error *migration_blocker;
    uint64_t present;           /* the counters that this CPU has */
    unsigned cost[SIG_COUNT];   /* in issue slots */

    /* A reset of the machine clears everything from here on. */
    struct {} start_reset_fields;

    /* Intel's CFG_B and CFG_C, which INIT may clear too */
    struct {
        uint64_t b[FIRST_METRIC];
        uint64_t c[FIRST_METRIC];
    } cfg;

    uint64_t running;
    uint64_t decoded;           /* counters whose event matches their select */
    unsigned level;             /* at which the pending signals happened */
    bool counts_l1_hits;
    bool level_matters;         /* some counter leaves one level out */
    bool interrupt_waiting;

    /* How far the core may go before the next x86_pmu_sync() */
    uint64_t tally_start;
    uint64_t watched;           /* signals that count against raises_left */
    int64_t raises_left;
    int64_t slots_left;

    X86PMUCounter counter[MAX_COUNTERS];
    X86PMUIntel intel;
    X86PMULbr lbr;
    uint64_t written_last;      /* AMD: after the other counter of its pair */

    X86PMUPredictor predictor;
    X86PMUCacheSet l1[PMU_L1_SETS];
    X86PMUCacheSet l2[L2_SETS];
};

/* pmu.c: each distinct text is printed once */
void x86_pmu_violation(const char *fmt, ...) G_GNUC_PRINTF(1, 2);
void x86_pmu_not_modelled(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* models.c: ends with a model that has no name */
extern const X86PMUModel x86_pmu_models[];

/* events.c */
X86PMUEvent x86_pmu_find_event(const X86PMUEventTables tables, uint64_t code,
                               const char *what);
bool x86_pmu_check_placement(X86PMU *pmu, int n, uint64_t code);

/* count.c */
void x86_pmu_init_costs(X86PMU *pmu);
void x86_pmu_set_event(X86PMU *pmu, int n, X86PMUEvent event);
void x86_pmu_set_value(X86PMU *pmu, int n, uint64_t value);
void x86_pmu_level_may_change(X86PMU *pmu);
void x86_pmu_reconfigure(X86PMU *pmu);
void x86_pmu_choose_translation(X86PMU *pmu);
void x86_pmu_request_interrupt(X86PMU *pmu, bool skids);
void x86_pmu_cancel_interrupt(X86PMU *pmu);

/* Count a signal that the translator cannot foresee. */
static inline void x86_pmu_raise(X86PMU *pmu, X86PMUSignal signal)
{
    pmu->env->pmu_pending[signal]++;
    pmu->slots_left -= pmu->cost[signal];
    pmu->raises_left -= extract64(pmu->watched, signal, 1);
    if (pmu->slots_left < 0 || pmu->raises_left < 0) {
        pmu->env->pmu_tally |= R_TALLY_SYNC_MASK;
    }
}

/* branch.c */
void x86_pmu_retire_far_branch(X86PMU *pmu, uint64_t from);

/* intel.c */
extern const X86PMUVendor x86_pmu_intel;

FIELD(CAPABILITIES, LBR_FORMAT, 0, 6)
FIELD(CAPABILITIES, PEBS_TRAP, 6, 1)
FIELD(CAPABILITIES, PEBS_REGISTERS, 7, 1)
FIELD(CAPABILITIES, PEBS_FORMAT, 8, 4)
FIELD(CAPABILITIES, SMM_FREEZE, 12, 1)
FIELD(CAPABILITIES, FULL_WIDTH, 13, 1)
FIELD(CAPABILITIES, METRICS, 15, 1)

#define HAS_CAPABILITY(pmu, field) \
    (((pmu)->core->capabilities & R_CAPABILITIES_##field##_MASK) != 0)

#define GLOBAL_METRICS      BIT_ULL(48)
#define GLOBAL_PEBS_BUFFER  BIT_ULL(62)
#define SLOTS_COUNTER       (FIRST_FIXED + 3)

/* acr.c */
X86PMUAccess x86_pmu_acr_write_causes(X86PMU *pmu, int n, uint64_t val);
uint64_t x86_pmu_acr_reload(X86PMU *pmu, uint64_t overflowed);

/* topdown.c */
uint64_t x86_pmu_topdown_start(X86PMU *pmu, uint64_t running);
uint64_t x86_pmu_topdown_read(X86PMU *pmu);
void x86_pmu_topdown_write(X86PMU *pmu, uint64_t val);

/* pebs.c */
X86PMUAccess x86_pmu_pebs_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val);
X86PMUAccess x86_pmu_pebs_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val);
void x86_pmu_pebs_counter_changes(X86PMU *pmu, int n);
uint64_t x86_pmu_pebs_start(X86PMU *pmu, uint64_t running);
bool x86_pmu_pebs_overflow(X86PMU *pmu, uint64_t overflowed);

/* arch-pebs.c */
bool x86_pmu_has_arch_pebs(X86PMU *pmu);
uint64_t x86_pmu_arch_pebs_cfg_c_bits(X86PMU *pmu);
X86PMUAccess x86_pmu_arch_pebs_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val);
X86PMUAccess x86_pmu_arch_pebs_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val);
void x86_pmu_arch_pebs_start(X86PMU *pmu, int n);

/* lbr.c */
#define DEBUGCTL_LBR        BIT_ULL(0)

X86PMUAccess x86_pmu_lbr_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val);
X86PMUAccess x86_pmu_lbr_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val);
void x86_pmu_lbr_record(X86PMU *pmu, X86PMUBranch kind, uint64_t from,
                        uint64_t to, bool mispredicted);
void x86_pmu_lbr_freeze(X86PMU *pmu);

/* amd.c */
extern const X86PMUVendor x86_pmu_amd;

/* merge.c */
bool x86_pmu_selects_merge(X86PMU *pmu, int n);
void x86_pmu_merge_write(X86PMU *pmu, int n, uint64_t val);
void x86_pmu_merge_start(X86PMU *pmu, int n);

/* northbridge.c */
static inline bool x86_pmu_has_northbridge(X86PMU *pmu)
{
    return pmu->core->northbridge_events[0] != NULL;
}

X86PMUAccess x86_pmu_nb_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val);
X86PMUAccess x86_pmu_nb_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val);
void x86_pmu_nb_request(X86PMUNode *node, uint64_t line, bool store, bool hit);

#endif
