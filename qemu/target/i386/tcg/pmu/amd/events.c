/*
 * x86 PMU model: events that all of AMD's CPUs share
 *
 * The codes are from the BKDG for Family 15h and the PPRs, "Core Performance
 * Monitor Counters".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/amd/events.h"

const X86PMUEventRow x86_pmu_amd_events[] = {
    PART(0x029, 0x01, SIG(LOAD)),               /* load/store dispatch */
    PART(0x029, 0x02, SIG(STORE)),
    PART(0x029, 0x04, SIG(UPDATE)),
    EVENT(0x040, 0x00, LOADS | STORES),         /* data cache accesses */
    EVENT(0x076, 0x00, CORE_CYCLES),            /* clocks not halted */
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
