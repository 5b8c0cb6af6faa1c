/*
 * x86 PMU model: the northbridge counters of AMD's Family 15h
 *
 * The cores of a node all see the same four, which count what misses the L2
 * cache of any of those cores.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

#define MSR_NB_SELECT       0xc0010240
#define MSR_NB_VALUE        0xc0010241

/* Bit 36 directs the interrupt to the core that bits 40:37 name. */
#define SELECT_VALID        (CODE_EVENT_MASK | R_SELECT_UMASK_MASK |          \
                             R_SELECT_INTERRUPT_MASK | R_SELECT_ENABLE_MASK | \
                             MAKE_64BIT_MASK(36, 5))

/* Lines alternate between two controllers, each with pages of 8 KiB. */
#define LINES_PER_PAGE      128

X86PMUAccess x86_pmu_nb_rdmsr(X86PMU *pmu, uint32_t msr, uint64_t *val)
{
    int select = msr_index(msr, MSR_NB_SELECT, 2, NB_COUNTERS);
    int n = MAX(select, msr_index(msr, MSR_NB_VALUE, 2, NB_COUNTERS));

    if (n < 0) {
        return PMU_MSR_UNCLAIMED;
    }
    *val = select >= 0 ? pmu->node->counter[n].select
                       : pmu->node->counter[n].value;
    return x86_pmu_has_northbridge(pmu) ? PMU_MSR_DONE : PMU_MSR_FAULT;
}

static void write_select(X86PMU *pmu, int n, uint64_t val)
{
    X86PMUNode *node = pmu->node;
    CPUState *cs;

    node->counter[n].select = val;
    node->counter[n].signals = 0;
    if (val & R_SELECT_ENABLE_MASK) {
        node->counter[n].signals =
            x86_pmu_find_event(pmu->core->northbridge_events, val & CODE_MASK,
                               "northbridge event").signals;
        if (val & R_SELECT_INTERRUPT_MASK) {
            x86_pmu_not_modelled("northbridge counters do not interrupt");
        }
    }

    node->signals = 0;
    for (int i = 0; i < NB_COUNTERS; i++) {
        node->signals |= node->counter[i].signals;
    }

    /* There is one thread, so no other CPU is in the middle of a block. */
    CPU_FOREACH(cs) {
        X86PMU *other = cpu_env(cs)->pmu;

        if (other && other->node == node) {
            x86_pmu_choose_translation(other);
        }
    }
}

X86PMUAccess x86_pmu_nb_wrmsr(X86PMU *pmu, uint32_t msr, uint64_t val)
{
    int select = msr_index(msr, MSR_NB_SELECT, 2, NB_COUNTERS);
    int n = MAX(select, msr_index(msr, MSR_NB_VALUE, 2, NB_COUNTERS));

    if (n < 0) {
        return PMU_MSR_UNCLAIMED;
    }
    if (!x86_pmu_has_northbridge(pmu)) {
        return PMU_MSR_FAULT;
    }
    if (select >= 0) {
        write_select(pmu, n, val & SELECT_VALID);
    } else {
        pmu->node->counter[n].value = val & COUNTER_MASK;
    }
    return PMU_MSR_DONE;
}

/* Each bank keeps its last page open. */
static X86PMUNodeSignal access_dram(X86PMUNode *node, uint64_t line)
{
    unsigned controller = line % 2;
    uint64_t page = line / 2 / LINES_PER_PAGE;
    uint64_t *open = &node->open_page[controller][page % DRAM_BANKS];
    X86PMUPage found = *open == page ? PAGE_HIT :
                       *open ? PAGE_CONFLICT : PAGE_MISS;

    *open = page;
    return NODE_DRAM + 3 * controller + found;
}

/* A core asks for a line, which the L3 cache has or has not. */
void x86_pmu_nb_request(X86PMUNode *node, uint64_t line, bool store, bool hit)
{
    uint64_t signals;

    if (hit) {
        signals = BIT_ULL(store ? NODE_STORE_HIT : NODE_LOAD_HIT);
    } else {
        signals = BIT_ULL(store ? NODE_STORE_MISS : NODE_LOAD_MISS) |
                  BIT_ULL(access_dram(node, line));
    }
    for (int i = 0; i < NB_COUNTERS; i++) {
        if (node->counter[i].signals & signals) {
            node->counter[i].value++;
            node->counter[i].value &= COUNTER_MASK;
        }
    }
}
