/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Intel auto counter reload (ACR).
 *
 * Bit i of an event's mask, attr.config2, means that an overflow of the i-th
 * hardware event of its group reloads this event. Software events have no number.
 *
 * Each of the files below calls only those before it.
 */
#ifndef __PERF_INTEL_ACR_H
#define __PERF_INTEL_ACR_H

#include <stdbool.h>
#include <linux/types.h>

struct evlist;
struct evsel;
struct list_head;
struct parse_events_term;
struct parse_events_terms;
struct perf_pmu;
struct record_opts;
struct strbuf;

#define ACR_MASK_FORMAT "acr_mask"

/* intel-acr-mask.c */
bool perf_pmu__has_acr(const struct perf_pmu *pmu);
struct perf_pmu *perf_pmus__find_acr(void);
u64 evsel__acr_mask(const struct evsel *evsel);
bool evsel__acr_numbered(const struct evsel *evsel);
u64 evsel__acr_bit(struct evsel *evsel);
u64 evsel__acr_group_bits(struct evsel *evsel);
u64 evsel__acr_causes(struct evsel *evsel);
u64 evsel__acr_mask_among(struct evsel *evsel, struct evsel **members, int nr);

/* intel-acr-terms.c: for the parser */
int acr__parse_ratio(const char *text, double *ratio);
struct parse_events_term *acr__find_stray_comma(struct perf_pmu *pmu,
						struct parse_events_terms *terms);
int acr__replace_foreign_mask(const struct perf_pmu *pmu, struct parse_events_terms *terms);
bool evsel__has_acr_window(struct evsel *evsel);
bool evsel__asks_for_acr(struct evsel *evsel);
int acr__note_group(struct list_head *members);

/* intel-acr-names.c: between names and members */
int acr__find_members(struct evsel *evsel, const char *name, u64 *mask);
void acr__format_members(struct evsel *evsel, u64 mask, struct strbuf *sb);
void acr__format_recorded(struct evsel *evsel, struct strbuf *sb);

/* intel-acr.c: once the groups are final */
int evlist__resolve_acr(struct evlist *evlist, const struct record_opts *opts);
int evlist__check_acr(struct evlist *evlist, const struct record_opts *opts);
int evlist__refuse_acr_counting(struct evlist *evlist);
bool acr__explain_refusal(struct evsel *evsel, int err, struct strbuf *sb);

#endif /* __PERF_INTEL_ACR_H */
