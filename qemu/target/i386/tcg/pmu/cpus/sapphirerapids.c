/*
 * x86 PMU model: Intel Sapphire Rapids
 *
 * The CPUID values are those of a real part, and the events are from Intel's
 * lists.  IA32_PERF_CAPABILITIES is a guess.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/intel/events.h"

static const X86PMUCore core = {
    GOLDEN_COVE_CORE,
    .perfmon.leaf_0a = { 0x08300805, 0, 0xf, 0x8604 },
};

DEFINE_PMU_MODEL(
    .name = "sapphirerapids",
    .vendor = CPUID_VENDOR_INTEL,
    /* The caches and the debug store take addresses to have 48 bits. */
    .base_cpu = "SapphireRapids,stepping=8,la57=off",
    .has_threads = true,
    .has_nodes = true,
    .core = &core,
)
