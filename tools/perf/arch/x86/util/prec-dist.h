/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_X86_PREC_DIST_H
#define __PERF_X86_PREC_DIST_H

#include <stdbool.h>

struct evsel;
struct strbuf;

bool prec_dist__explain_refusal(struct evsel *evsel, int err, struct strbuf *sb);

#endif /* __PERF_X86_PREC_DIST_H */
