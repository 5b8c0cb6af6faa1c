/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_INTEL_PREC_DIST_H
#define __PERF_INTEL_PREC_DIST_H

#include <stdbool.h>

struct evsel;
struct strbuf;
struct target;

bool prec_dist__explain_refusal(struct evsel *evsel, const struct target *target, int err,
				struct strbuf *sb);
void prec_dist__warn_imprecise(struct evsel *evsel, int err);

#endif /* __PERF_INTEL_PREC_DIST_H */
