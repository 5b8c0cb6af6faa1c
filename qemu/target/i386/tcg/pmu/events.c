/*
 * x86 PMU model: looking up an event code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "internal.h"

/* Return an event without signals, and say so, if the tables lack the code. */
X86PMUEvent x86_pmu_find_event(const X86PMUEventTables tables, uint64_t code,
                               const char *what)
{
    X86PMUEvent sum = { 0 };
    uint64_t covered = 0;

    for (; *tables; tables++) {
        for (const X86PMUEventRow *row = *tables; row->code; row++) {
            if (!row->partial && row->code == code) {
                return row->event;
            }
            if (row->partial && !(row->code & ~code) &&
                !((row->code ^ code) & CODE_EVENT_MASK)) {
                sum.signals |= row->event.signals;
                covered |= row->code;
            }
        }
    }
    if (covered != code || !sum.signals) {
        x86_pmu_not_modelled("%s r%" PRIx64 " counts zero", what, code);
        sum.signals = 0;
    }
    return sum;
}

/* Return whether general counter @n is wired to the event, and say if not. */
bool x86_pmu_check_placement(X86PMU *pmu, int n, uint64_t code)
{
    const X86PMUPlacement *row;

    for (row = pmu->core->placements; row && row->code_mask; row++) {
        if ((code & row->code_mask) != row->code ||
            (row->applies && !row->applies(FIELD_EX64(code, SELECT, UMASK)))) {
            continue;
        }
        if (row->counters & BIT(n)) {
            break;
        }
        x86_pmu_violation("event r%" PRIx64 " is on counter %d, which cannot "
                          "count it (allowed: mask 0x%x)",
                          code, n, row->counters);
        return false;
    }
    return true;
}
