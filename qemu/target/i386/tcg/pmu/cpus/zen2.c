/*
 * x86 PMU model: AMD Zen 2
 *
 * See the PPR for Family 17h, model 31h, "Core Performance Monitor Counters".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/amd/events.h"

static const X86PMUCore core = {
    .features = FEATURE(APERF) | FEATURE(APERF_COPIES) | FEATURE(AMD_CORE) |
                FEATURE(MERGE),
    .events = { x86_pmu_amd_events, x86_pmu_zen_events },
    .placements = x86_pmu_zen_placements,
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
