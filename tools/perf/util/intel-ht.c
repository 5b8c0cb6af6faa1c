// SPDX-License-Identifier: GPL-2.0
/*
 * From Sandy Bridge to Haswell, some memory events leak into a counter of the
 * sibling hyperthread. While one of them counts, the kernel gives each thread of
 * the core at most half of the general counters.
 */
#include "intel-ht.h"

#include <stdlib.h>

#include "header.h"
#include "smt.h"

bool intel_ht__halves_counters(void)
{
	char *id = get_cpuid_allow_env_override((struct perf_cpu){ .cpu = -1 });
	bool leaks = id && !strcmp_cpuid_str("GenuineIntel-6-(2A|2D|3A|3E|3C|3F|45|46)", id);

	free(id);
	return leaks && smt_on();
}
