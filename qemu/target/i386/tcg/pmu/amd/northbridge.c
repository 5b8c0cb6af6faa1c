/*
 * x86 PMU model: the northbridge counters of AMD's Family 15h
 *
 * The cores of a node all see the same four, which count what misses the L2
 * cache of any of those cores (APM Vol. 2, 13.2.1; BKDG for Family 15h, "NB
 * Performance Monitor Counters").
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/amd/northbridge.h"

#define MSR_NB_SELECT       0xc0010240
#define MSR_NB_VALUE        0xc0010241
#define NB_COUNTERS         4
#define RDPMC_FIRST_NB      6

/* Bit 36 directs the interrupt to the core that bits 40:37 name. */
#define SELECT_VALID        (CODE_EVENT_MASK | R_SELECT_UMASK_MASK |          \
                             R_SELECT_INTERRUPT_MASK | R_SELECT_ENABLE_MASK | \
                             MAKE_64BIT_MASK(36, 5))

/* Lines alternate between two controllers, each with pages of 8 KiB. */
#define LINES_PER_PAGE      128
#define DRAM_BANKS          8

typedef struct X86PMUNorthbridge {
    uint64_t open_page[2][DRAM_BANKS];
    struct {
        uint64_t value;
        uint64_t select;
        uint64_t signals;
    } counter[NB_COUNTERS];
} X86PMUNorthbridge;

static X86PMUNorthbridge *northbridge(X86PMUNode *node)
{
    return node->state[PMU_FEAT_NORTHBRIDGE];
}

/* Each bank keeps its last page open. */
static X86PMUNodeSignal access_dram(X86PMUNorthbridge *nb, uint64_t line)
{
    unsigned controller = line % 2;
    uint64_t page = line / 2 / LINES_PER_PAGE;
    uint64_t *open = &nb->open_page[controller][page % DRAM_BANKS];
    X86PMUPage found = *open == page ? PAGE_HIT :
                       *open ? PAGE_CONFLICT : PAGE_MISS;

    *open = page;
    return NODE_DRAM + PAGE_KINDS * controller + found;
}

static void count_request(X86PMUNode *node, uint64_t line, bool store, bool hit)
{
    X86PMUNorthbridge *nb = northbridge(node);
    uint64_t signals;

    if (hit) {
        signals = store ? NODE(STORE_HIT) : NODE(LOAD_HIT);
    } else {
        signals = (store ? NODE(STORE_MISS) : NODE(LOAD_MISS)) |
                  BIT_ULL(access_dram(nb, line));
    }
    for (int i = 0; i < NB_COUNTERS; i++) {
        if (nb->counter[i].signals & signals) {
            nb->counter[i].value = (nb->counter[i].value + 1) & COUNTER_MASK;
        }
    }
}

static uint64_t read_select(X86PMU *pmu, int n)
{
    return northbridge(pmu->node)->counter[n].select;
}

static void write_select(X86PMU *pmu, int n, uint64_t val)
{
    X86PMUNorthbridge *nb = northbridge(pmu->node);
    CPUState *cs;

    nb->counter[n].select = val;
    nb->counter[n].signals = 0;
    if (val & R_SELECT_ENABLE_MASK) {
        nb->counter[n].signals =
            x86_pmu_find_event(pmu->core->northbridge.events,
                               val & AMD_CODE_MASK,
                               "northbridge event").signals;
        if (val & R_SELECT_INTERRUPT_MASK) {
            x86_pmu_not_modelled("northbridge counters do not interrupt");
        }
    }

    pmu->node->l3.observer = NULL;
    for (int i = 0; i < NB_COUNTERS; i++) {
        if (nb->counter[i].signals) {
            pmu->node->l3.observer = count_request;
        }
    }

    /* There is one thread, so no other CPU is in the middle of a block. */
    CPU_FOREACH(cs) {
        X86PMU *other = cpu_env(cs)->pmu;

        if (other && other->node == pmu->node) {
            x86_pmu_choose_translation(other);
        }
    }
}

static uint64_t read_value(X86PMU *pmu, int n)
{
    return northbridge(pmu->node)->counter[n].value;
}

static void write_value(X86PMU *pmu, int n, uint64_t val)
{
    northbridge(pmu->node)->counter[n].value = val;
}

static const X86PMURegister registers[] = {
    { MSR_NB_SELECT, NB_COUNTERS, MSR_COUNTER_STRIDE, .valid = SELECT_VALID,
      .ignores_reserved = true, .read = read_select, .write = write_select },
    { MSR_NB_VALUE, NB_COUNTERS, MSR_COUNTER_STRIDE, .valid = COUNTER_MASK,
      .ignores_reserved = true, .read = read_value, .write = write_value },
    { }
};

static void northbridge_realize(X86PMU *pmu)
{
    pmu->env->features[FEAT_8000_0001_ECX] |= CPUID_EXT3_PERFNB;
}

static bool northbridge_rdpmc(X86PMU *pmu, uint32_t index, uint64_t *val)
{
    if (index - RDPMC_FIRST_NB >= NB_COUNTERS) {
        return false;
    }
    *val = read_value(pmu, index - RDPMC_FIRST_NB);
    return true;
}

DEFINE_PMU_FEATURE(NORTHBRIDGE,
    .name = "northbridge",
    .vendor = CPUID_VENDOR_AMD,
    .registers = registers,
    .node_state_size = sizeof(X86PMUNorthbridge),
    .realize = northbridge_realize,
    .rdpmc = northbridge_rdpmc,
)
