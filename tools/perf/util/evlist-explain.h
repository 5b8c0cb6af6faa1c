/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVLIST_EXPLAIN_H
#define __PERF_EVLIST_EXPLAIN_H

#include <stdio.h>

struct evlist;
struct target;

int evlist__explain(struct evlist *evlist, const struct target *target, FILE *fp);

#endif /* __PERF_EVLIST_EXPLAIN_H */
