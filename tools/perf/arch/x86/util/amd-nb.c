// SPDX-License-Identifier: GPL-2.0
/*
 * AMD Family 15h northbridge events.
 *
 * AMD lists them among the core's events, and earlier families count them on the
 * core's counters. Family 15h has four counters for them that all cores of a node
 * share, and the kernel offers those as the amd_nb PMU.
 */
#include "amd-nb.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>
#include <perf/cpumap.h>

#include "util/affinity.h"
#include "util/evsel.h"
#include "util/evsel-origin.h"
#include "util/header.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "util/strbuf.h"
#include "util/target.h"
#include "cpuid.h"

#define AMD_NB_PMU		"amd_nb"
/* Bits 7:4 of the code of a northbridge event are 0xE or 0xF. */
#define AMD_NB_CODE		0xe0
#define CPUID_NODE_LEAF		0x8000001e
#define NR_NODE_IDS		256

static bool is_family_15h(void)
{
	char *id = get_cpuid_allow_env_override((struct perf_cpu){ .cpu = -1 });
	bool ret = id && strstarts(id, "AuthenticAMD-21-");

	free(id);
	return ret;
}

static bool is_nb_code_on_core(const struct perf_pmu *pmu, const struct perf_event_attr *attr)
{
	return pmu->is_core && attr->type == PERF_TYPE_RAW &&
	       (attr->config & AMD_NB_CODE) == AMD_NB_CODE && is_family_15h();
}

static bool is_nb_event(const struct evsel *evsel)
{
	return evsel->pmu && !strcmp(evsel->pmu->name, AMD_NB_PMU);
}

struct perf_pmu *arch_evsel__reroute(struct perf_pmu *pmu, const struct perf_event_attr *attr)
{
	return is_nb_code_on_core(pmu, attr) ? perf_pmus__find(AMD_NB_PMU) : NULL;
}

/* The node as the kernel's driver finds it, or -1 if perf may not run on @cpu. */
static int node_of(struct affinity *affinity, struct perf_cpu cpu)
{
	unsigned int eax, ebx, ecx, edx;

	affinity__set(affinity, cpu.cpu);
	if (sched_getcpu() != cpu.cpu)
		return -1;

	cpuid(CPUID_NODE_LEAF, 0, &eax, &ebx, &ecx, &edx);
	return ecx % NR_NODE_IDS;
}

/* Every CPU of a node reads the same counters, so keep one CPU of each node. */
void arch_evsel__narrow_cpus(struct evsel *evsel)
{
	struct perf_cpu_map *owners = evsel->core.pmu_cpus, *narrowed = NULL;
	bool seen[NR_NODE_IDS] = {};
	struct affinity affinity;

	if (!is_nb_event(evsel) || perf_cpu_map__is_subset(owners, evsel->core.cpus) ||
	    affinity__setup(&affinity))
		return;

	/* The CPU that the kernel moves the event to comes first: a leader must be there too. */
	for (int want_owner = 1; want_owner >= 0; want_owner--) {
		struct perf_cpu cpu;
		unsigned int idx;

		perf_cpu_map__for_each_cpu(cpu, idx, evsel->core.cpus) {
			struct perf_cpu_map *one;
			int node;

			if (perf_cpu_map__has(owners, cpu) != want_owner)
				continue;

			node = perf_cpu_map__nr(owners) == 1 ? 0 : node_of(&affinity, cpu);
			/* A CPU of an unknown node might count one for the second time. */
			if (node < 0 ? !want_owner : seen[node])
				continue;
			if (node >= 0)
				seen[node] = true;

			one = perf_cpu_map__new_int(cpu.cpu);
			perf_cpu_map__merge(&narrowed, one);
			perf_cpu_map__put(one);
		}
	}
	affinity__cleanup(&affinity);

	if (narrowed) {
		perf_cpu_map__put(evsel->core.cpus);
		evsel->core.cpus = narrowed;
	}
}

static void suggest_command(const struct evsel *evsel, struct strbuf *sb)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	/* Also true of a member that is only read when its leader samples. */
	bool recording = attr->sample_type & PERF_SAMPLE_IP;
	u64 code = (attr->config & 0xff) | (attr->config >> 24 & 0xf00);
	u64 umask = attr->config >> 8 & 0xff;

	strbuf_addf(sb, "%s" AMD_NB_PMU "/event=%#" PRIx64 ",umask=%#" PRIx64 "/%s",
		    recording ? "Read it on a timer instead:\n  perf record -a -e '{cpu-clock,"
			      : "Count the whole node instead:\n  perf stat -a -e ",
		    code, umask, recording ? "}:S'" : "");
}

bool amd_nb__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			     struct strbuf *sb)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	const char *reason;

	if (err != EINVAL && err != EOPNOTSUPP)
		return false;

	if (evsel->pmu && is_nb_code_on_core(evsel->pmu, attr)) {
		strbuf_addf(sb,
			    "'%s' is a northbridge event, and this kernel has no amd_nb PMU. Try:\n  modprobe amd-uncore",
			    evsel__written_name(evsel));
		return true;
	}
	if (!is_nb_event(evsel))
		return false;

	if (attr->sample_period)
		reason = "raise no interrupt to sample on";
	else if (!target__has_cpu(target))
		reason = "cannot tell one task from another";
	else if (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv)
		reason = "cannot tell user space from the kernel";
	else if (attr->exclude_host || attr->exclude_guest || attr->exclude_idle)
		reason = "cannot tell host, guest and idle apart";
	else if (!is_nb_event(evsel__leader(evsel)) &&
		 !perf_cpu_map__is_subset(evsel->core.pmu_cpus, evsel->core.cpus))
		reason = "are read on one CPU of it, where the leader must be too";
	else
		return false;

	strbuf_addf(sb,
		    "'%s' is a northbridge event. Its counters are shared by all cores of a node,\n"
		    "and %s. ", evsel__written_name(evsel), reason);
	suggest_command(evsel, sb);
	return true;
}
