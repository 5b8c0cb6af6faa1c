/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVSEL_REFUSAL_H
#define __PERF_EVSEL_REFUSAL_H

#include <stdbool.h>

struct evsel;
struct strbuf;
struct target;

void evsel__probe_precision(struct evsel *evsel, const struct target *target, int err);
bool evsel__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			    struct strbuf *sb);

#endif /* __PERF_EVSEL_REFUSAL_H */
