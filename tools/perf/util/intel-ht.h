/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INTEL_HT_H
#define __PERF_INTEL_HT_H

#include <stdbool.h>

bool intel_ht__halves_counters(void);

#endif /* __PERF_INTEL_HT_H */
