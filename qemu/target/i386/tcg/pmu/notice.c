/*
 * x86 PMU model: messages for the user
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "tcg/pmu/notice.h"

static void G_GNUC_PRINTF(2, 0)
report_once(const char *kind, const char *fmt, va_list ap)
{
    static GHashTable *reported;
    g_autofree char *text = g_strdup_vprintf(fmt, ap);

    if (!reported) {
        reported = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_contains(reported, text)) {
        fprintf(stderr, "x86-pmu: %s: %s\n", kind, text);
        g_hash_table_add(reported, g_steal_pointer(&text));
    }
}

void x86_pmu_violation(const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    report_once("violation", fmt, ap);
    va_end(ap);
}

void x86_pmu_not_modelled(const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    report_once("not modelled", fmt, ap);
    va_end(ap);
}
