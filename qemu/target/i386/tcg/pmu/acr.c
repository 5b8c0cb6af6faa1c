/*
 * x86 PMU model: Intel's auto counter reload
 *
 * A counter's CFG_B names the counters whose overflow reloads it, and its CFG_C
 * holds the low 32 bits of the value that it is reloaded with.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

X86PMUAccess x86_pmu_acr_write_causes(X86PMU *pmu, int n, uint64_t val)
{
    return write_checked(&pmu->cfg.b[n], val,
                         pmu->core->acr_causes & pmu->present);
}

/*
 * Return the counters that were reloaded by their own overflow, which leaves
 * no status.  The reload follows the whole of the instruction that overflowed,
 * and so discards what that instruction added.
 */
uint64_t x86_pmu_acr_reload(X86PMU *pmu, uint64_t overflowed)
{
    uint64_t self_reloaded = 0;

    FOR_EACH_BIT(n, pmu->running & pmu->core->acr_targets) {
        uint64_t causes = pmu->cfg.b[n] & overflowed;

        if (causes) {
            x86_pmu_set_value(pmu, n, pmu->cfg.c[n] | MAKE_64BIT_MASK(32, 32));
            self_reloaded |= causes & BIT_ULL(n);
        }
    }
    return self_reloaded;
}
