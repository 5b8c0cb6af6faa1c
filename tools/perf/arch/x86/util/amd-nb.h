/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_X86_AMD_NB_H
#define __PERF_X86_AMD_NB_H

#include <stdbool.h>

struct evsel;
struct strbuf;
struct target;

bool amd_nb__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			     struct strbuf *sb);

#endif /* __PERF_X86_AMD_NB_H */
