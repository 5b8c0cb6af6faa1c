/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_AMD_NB_H
#define __PERF_AMD_NB_H

#include <stdbool.h>

struct evsel;
struct perf_event_attr;
struct perf_pmu;
struct strbuf;
struct target;

struct perf_pmu *amd_nb__reroute(const struct perf_pmu *pmu, struct perf_event_attr *attr);
void amd_nb__narrow_cpus(struct evsel *evsel);
bool amd_nb__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			     struct strbuf *sb);

#endif /* __PERF_AMD_NB_H */
