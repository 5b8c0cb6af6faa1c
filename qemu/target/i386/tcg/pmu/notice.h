/*
 * x86 PMU model: messages for the user
 *
 * Each distinct text is printed once.  They go to standard error and not to
 * the log, because a count that is wrong or zero looks like a result.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_NOTICE_H
#define I386_TCG_PMU_NOTICE_H

/* The guest did something that hardware takes in silence and gets wrong. */
void x86_pmu_violation(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The guest asked for something that hardware has and the model lacks. */
void x86_pmu_not_modelled(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

#endif
