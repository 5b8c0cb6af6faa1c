/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_GROUP_CLASH_H
#define __PERF_GROUP_CLASH_H

#include <stdbool.h>

struct evsel;
struct strbuf;
struct target;

bool evsel__explain_clash(struct evsel *leader, const struct target *target, struct strbuf *sb);

#endif /* __PERF_GROUP_CLASH_H */
