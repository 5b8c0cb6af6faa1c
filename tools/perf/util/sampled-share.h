/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLED_SHARE_H
#define __PERF_SAMPLED_SHARE_H

#include <stdbool.h>

struct evlist;
struct evsel;
struct perf_counts_values;

bool evsel__has_times(const struct evsel *evsel);
int evsel__read_times(struct evsel *evsel, int cpu_map_idx, int thread,
		      struct perf_counts_values *count);
void evlist__report_sampled_share(struct evlist *evlist);

#endif /* __PERF_SAMPLED_SHARE_H */
