/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_GROUP_SPLIT_H
#define __PERF_GROUP_SPLIT_H

struct evlist;
struct target;

void evlist__split_weak_groups(struct evlist *evlist, const struct target *target);
void evlist__ungroup_software(struct evlist *evlist, const struct target *target);

#endif /* __PERF_GROUP_SPLIT_H */
