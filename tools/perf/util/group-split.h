/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_GROUP_SPLIT_H
#define __PERF_GROUP_SPLIT_H

#include <stdbool.h>

struct evlist;
struct evsel;
struct target;

bool evsel__split_weak_group(struct evsel *leader, const struct target *target);
bool evsel__awaits_regrouping(const struct evsel *evsel);
bool evlist__regroup(struct evlist *evlist, const struct target *target);
void evlist__ungroup_software(struct evlist *evlist);

#endif /* __PERF_GROUP_SPLIT_H */
