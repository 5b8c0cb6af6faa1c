/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVLIST_PRUNE_H
#define __PERF_EVLIST_PRUNE_H

#include <stdbool.h>

struct evlist;
struct evsel;

void evlist__prune(struct evlist *evlist, bool (*unwanted)(struct evsel *evsel, void *arg),
		   void *arg);

#endif /* __PERF_EVLIST_PRUNE_H */
