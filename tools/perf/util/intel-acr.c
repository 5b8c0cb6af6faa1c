// SPDX-License-Identifier: GPL-2.0
/*
 * Turn the auto counter reload terms into masks and periods, and check the rules.
 *
 * A mask numbers the members of a group as the kernel gets it, so none can be
 * made before wildcards, regrouping and the choice of CPUs have had their say.
 */
#include "intel-acr.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/bits.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "cpumap.h"
#include "debug.h"
#include "evlist.h"
#include "evlist-prune.h"
#include "evsel.h"
#include "evsel_config.h"
#include "evsel-origin.h"
#include "pmu.h"
#include "pmus.h"
#include "record.h"
#include "strbuf.h"

/* The reload value has 32 bits. */
#define ACR_MAX_PERIOD		UINT32_MAX
/* A mask has a bit for each hardware event of the group. */
#define ACR_MAX_MEMBERS		64
/* Level 3 is precise distribution, whose counters cannot all take part. */
#define ACR_MAX_PRECISE		2

__printf(2, 3)
static int refuse(struct evsel *evsel, const char *fmt, ...)
{
	char why[BUFSIZ];
	va_list args;

	va_start(args, fmt);
	vsnprintf(why, sizeof(why), fmt, args);
	va_end(args);
	ui__error("'%s': %s\n", evsel__written_name(evsel), why);
	return -EINVAL;
}

/* How many hardware events its braces had, or 0 if none of them asked for a reload. */
static int nr_written(struct evsel *evsel)
{
	struct evsel_config_term *term = evsel__get_config_term(evsel, ACR_MEMBER);

	return term ? term->val.acr_member.nr : 0;
}

static bool written_for_acr(struct evsel *evsel)
{
	return nr_written(evsel) || evsel__asks_for_acr(evsel);
}

static bool asks_by_name(struct evsel *evsel)
{
	return evsel__get_config_term(evsel, RELOAD_ON) || evsel__has_acr_window(evsel);
}

static bool is_left_out(struct evsel *evsel, void *arg __maybe_unused)
{
	return evsel->core.is_pmu_core && written_for_acr(evsel) && !perf_pmu__has_acr(evsel->pmu);
}

/* An event that asks by name needs another on its PMU. Say so if that is on the wrong one. */
static int check_partner(struct evsel **written, int nr)
{
	struct evsel *asker = NULL, *elsewhere = NULL;
	int remaining = 0;

	for (int i = 0; i < nr; i++) {
		if (perf_pmu__has_acr(written[i]->pmu)) {
			remaining++;
			asker = written[i];
		} else if (written[i]->core.is_pmu_core && !written[i]->origin.wildcard) {
			elsewhere = written[i];
		}
	}
	if (remaining > 1 || !elsewhere || !asks_by_name(asker))
		return 0;

	return refuse(elsewhere, "it is opened on %s only, which has no auto counter reload.\n"
		      "Write it for the PMU of '%s', as %s/.../", elsewhere->pmu->name,
		      evsel__written_name(asker), asker->pmu->name);
}

static int check_written_group(struct evsel **written, int nr, void *arg __maybe_unused)
{
	struct evsel *culprit = NULL;
	bool some_pmu_remains = false;
	struct perf_pmu *pmu;
	char cpus[128];

	for (int i = 0; i < nr; i++) {
		if (evsel__asks_for_acr(written[i])) {
			culprit = written[i];
			some_pmu_remains |= perf_pmu__has_acr(culprit->pmu);
		} else if (!culprit && nr_written(written[i])) {
			culprit = written[i];
		}
	}
	if (!culprit)
		return 0;

	if (nr_written(culprit) > ACR_MAX_MEMBERS)
		return refuse(culprit,
			      "its group has %d hardware events, and auto counter reload can number only %d.\n"
			      "Remove some: they cannot all have a counter either.",
			      nr_written(culprit), ACR_MAX_MEMBERS);
	if (some_pmu_remains)
		return check_partner(written, nr);

	pmu = perf_pmus__find_acr();
	if (!pmu)
		return refuse(culprit, "this CPU or kernel has no auto counter reload.\n"
			      "Remove the term to sample without it.");

	cpu_map__snprint(pmu->cpus, cpus, sizeof(cpus));
	return refuse(culprit, "auto counter reload needs the PMU %s, on CPUs %s.\n"
		      "Choose events, a core type and CPUs that include it.", pmu->name, cpus);
}

/* A core type that cannot filter would drown the filtered samples in its own. */
static int leave_out_pmus_without_acr(struct evlist *evlist)
{
	struct strbuf names = STRBUF_INIT;
	struct evsel *evsel;
	int err;

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->core.is_pmu_core && evsel__asks_for_acr(evsel))
			return refuse(evsel,
				      "only a core PMU's events can be reloaded or cause a reload.\n"
				      "Put the term on a hardware event.");
	}

	err = evsels__visit_written_groups(&evlist__core(evlist)->entries, check_written_group,
					   NULL);
	if (err)
		return err;

	evlist__for_each_entry(evlist, evsel) {
		if (is_left_out(evsel, NULL) && !strstr(names.buf, evsel->pmu->name))
			strbuf_addf(&names, "%s%s", names.len ? " and " : "", evsel->pmu->name);
	}
	if (names.len) {
		pr_warning("Note: %s left out, for lack of auto counter reload. Nothing is sampled there.\n",
			   names.buf);
		err = evlist__prune(evlist, is_left_out, NULL);
	}
	strbuf_release(&names);
	return err;
}

static int refuse_lone_event(struct evsel *evsel)
{
	return refuse(evsel, "auto counter reload needs a group with another event of %s.\n"
		      "Put the events in braces: {a,b}", evsel->pmu->name);
}

/* The user numbered the events as written. The kernel numbers them as opened. */
static int remap_numeric_mask(struct evsel *evsel)
{
	struct evsel *leader = evsel__leader(evsel), *pos;
	u64 written = evsel__acr_mask(evsel), mask = 0;
	int nr = nr_written(evsel);

	if (!written)
		return 0;
	/* Outside braces, an event can name only itself. */
	if (!nr)
		return written == 1 ? 0 : refuse_lone_event(evsel);

	if (nr < ACR_MAX_MEMBERS)
		written &= BIT_ULL(nr) - 1;
	if (!written)
		pr_warning("WARNING: the mask of '%s' names no event of its group, and is ignored\n",
			   evsel__written_name(evsel));

	for_each_group_evsel(pos, leader) {
		u64 bit;

		if (!pos->core.is_pmu_core || !evsel__same_written_group(evsel, pos))
			continue;

		bit = BIT_ULL(evsel__get_config_term(pos, ACR_MEMBER)->val.acr_member.idx);
		if (written & bit) {
			written &= ~bit;
			mask |= evsel__acr_bit(pos);
		}
	}
	if (written)
		return refuse(evsel,
			      "bit %d of its mask names an event that is not in its group on %s.\n"
			      "Bit i is the i-th hardware event in the braces. Name it with reload-on= instead.",
			      __builtin_ctzll(written), evsel->pmu->name);

	evsel->core.attr.config2 = mask;
	return 0;
}

static int resolve_name(struct evsel *evsel, const char *name)
{
	struct strbuf members = STRBUF_INIT;
	u64 mask = 0;
	int err = acr__find_members(evsel, name, &mask);

	evsel->core.attr.config2 |= mask;
	if (err == -ENOTUNIQ)
		return refuse(evsel, "'%s' is ambiguous in its group.\n"
			      "Give the events distinct labels with name=, and use those.", name);
	if (err == -EINVAL)
		return refuse(evsel, "'%s' is a software event, which cannot cause a reload.\n"
			      "Name a hardware event.", name);
	if (!err)
		return 0;
	if (evsel__acr_group_bits(evsel) == evsel__acr_bit(evsel))
		return refuse_lone_event(evsel);

	acr__format_members(evsel, evsel__acr_group_bits(evsel) & ~evsel__acr_bit(evsel), &members);
	strreplace(members.buf, ':', ' ');
	err = refuse(evsel, "its group on %s has no event named '%s'.\n"
		     "Choose from: %s self others all", evsel->pmu->name, name, members.buf);
	strbuf_release(&members);
	return err;
}

/* Names are joined by colons. Quotes protect a label that has a colon in it. */
static int resolve_names(struct evsel *evsel, const char *value)
{
	char *copy = strdup(value), *rest = copy;
	int err = copy ? 0 : -ENOMEM;

	while (rest && !err) {
		char *name = skip_spaces(rest);

		rest = name;
		if (*name == '\'') {
			rest = ++name;
			strsep(&rest, "'");
			strsep(&rest, ":");
		} else {
			strsep(&rest, ":");
		}
		err = resolve_name(evsel, strim(name));
	}
	free(copy);
	return err;
}

/* The window reloads itself, so it never samples. */
static void resolve_window(struct evsel *window)
{
	struct evsel *leader = evsel__leader(window), *pos;
	u64 bit = evsel__acr_bit(window);

	for_each_group_evsel(pos, leader) {
		if (pos->core.is_pmu_core)
			pos->core.attr.config2 |= bit;
	}
	window->core.attr.config2 |= evsel__acr_group_bits(window);
}

enum period_source {
	PERIOD_NONE,
	PERIOD_EVENT_DEFAULT,
	PERIOD_OPTION,
	PERIOD_TERM,
};

static enum period_source find_period(struct evsel *evsel, const struct record_opts *opts,
				      u64 *period)
{
	enum period_source source = PERIOD_NONE;
	struct evsel_config_term *term;

	if (opts->user_interval != ULLONG_MAX) {
		source = PERIOD_OPTION;
		*period = opts->user_interval;
	}

	list_for_each_entry(term, &evsel->config_terms, list) {
		if (term->type != EVSEL__CONFIG_TERM_PERIOD || (term->weak && source))
			continue;
		source = term->weak ? PERIOD_EVENT_DEFAULT : PERIOD_TERM;
		*period = term->val.period;
	}
	return source;
}

/* As if the user had written period=, last of all terms. */
static int set_period(struct evsel *evsel, double period)
{
	struct evsel_config_term *term;

	if (period < 1 || period >= ACR_MAX_PERIOD + 1.0)
		return refuse(evsel, "ratio-to-prev gives it a period of %g, outside 1 to %u.\n"
			      "Change the ratio or the other event's period.",
			      period, ACR_MAX_PERIOD);

	term = zalloc(sizeof(*term));
	if (!term)
		return -ENOMEM;
	term->type = EVSEL__CONFIG_TERM_PERIOD;
	term->val.period = period;
	list_add_tail(&term->list, &evsel->config_terms);
	return 0;
}

/* The period that the user stated most directly decides the other one. */
static int apply_ratio(struct evsel *prev, struct evsel *evsel, double ratio,
		       const struct record_opts *opts)
{
	u64 prev_period = 0, period = 0;
	enum period_source prev_source = find_period(prev, opts, &prev_period);
	enum period_source source = find_period(evsel, opts, &period);
	double derived = prev_period * ratio;

	if (!prev_source && !source)
		return refuse(evsel,
			      "Event period term or count (-c) must be set when using ratio-to-prev term.");
	if (source > prev_source)
		return set_period(prev, period / ratio);

	if (source == PERIOD_TERM && (derived < period || derived >= period + 1.0))
		pr_warning("WARNING: ratio-to-prev overrides the period of '%s' with %.0f\n",
			   evsel__written_name(evsel), derived);
	return set_period(evsel, derived);
}

/* The event is a window for the one written before it. */
static int resolve_ratio(struct evsel *evsel, const char *text, const struct record_opts *opts)
{
	struct evsel *leader = evsel__leader(evsel), *pos, *prev = NULL;
	double ratio;

	if (!evsel->origin.group || evsel->origin.event == evsel->origin.group)
		return refuse(evsel,
			      "Invalid use of ratio-to-prev term without preceding element in group.\n"
			      "Put the term on the second of two events in braces.");

	for_each_group_evsel(pos, leader) {
		if (pos->origin.event == evsel->origin.event - 1 && evsel__acr_bit(pos))
			prev = pos;
	}
	if (!prev)
		return refuse(evsel, "it and the event before it must have same PMU.\n"
			      "Put another event of %s right before it.", evsel->pmu->name);
	if (evsel__get_config_term(prev, RATIO_TO_PREV))
		return refuse(evsel, "the event before it has a ratio-to-prev term too.\n"
			      "Compare more than two events with reload-on= or acr-window.");
	if (acr__parse_ratio(text, &ratio))
		return -EINVAL;

	prev->core.attr.config2 |= evsel__acr_bit(evsel);
	evsel->core.attr.config2 |= evsel__acr_bit(evsel) | evsel__acr_bit(prev);
	return apply_ratio(prev, evsel, ratio, opts);
}

static int resolve_terms(struct evsel *evsel, const struct record_opts *opts)
{
	struct evsel_config_term *term = evsel__get_config_term(evsel, RATIO_TO_PREV);

	if (term && resolve_ratio(evsel, term->val.str, opts))
		return -EINVAL;
	if (!asks_by_name(evsel))
		return 0;

	if (evsel__has_acr_window(evsel))
		resolve_window(evsel);

	list_for_each_entry(term, &evsel->config_terms, list) {
		if (term->type == EVSEL__CONFIG_TERM_RELOAD_ON &&
		    resolve_names(evsel, term->val.str))
			return -EINVAL;
	}
	return evsel__acr_group_bits(evsel) == evsel__acr_bit(evsel) ? refuse_lone_event(evsel) : 0;
}

/* Before evsel__config(). May remove events. */
int evlist__resolve_acr(struct evlist *evlist, const struct record_opts *opts)
{
	struct evsel *evsel;

	if (leave_out_pmus_without_acr(evlist))
		return -EINVAL;

	/* First, as the other terms add to the masks of other members. */
	evlist__for_each_entry(evlist, evsel) {
		if (remap_numeric_mask(evsel))
			return -EINVAL;
	}

	evlist__for_each_entry(evlist, evsel) {
		if (resolve_terms(evsel, opts))
			return -EINVAL;
	}
	return 0;
}

static bool group_samples_counts(struct evsel *evsel)
{
	struct evsel *leader = evsel__leader(evsel), *pos;

	for_each_group_evsel(pos, leader) {
		if (pos->core.attr.sample_type & PERF_SAMPLE_READ)
			return true;
	}
	return false;
}

static int check_member(struct evsel *evsel, u64 all_causes, const struct record_opts *opts)
{
	struct perf_event_attr *attr = &evsel->core.attr;
	bool reloaded = evsel__acr_mask(evsel);
	bool is_cause = all_causes & evsel__acr_bit(evsel);
	bool takes_part = reloaded || is_cause;

	if (attr->freq && (opts->user_freq != UINT_MAX || evsel__get_config_term(evsel, FREQ)))
		return refuse(evsel, "a group with auto counter reload cannot use frequency mode.\n"
			      "Give the event a period=, in place of freq= or -F.");
	if (attr->freq || (takes_part && !attr->sample_period))
		return refuse(evsel,
			      "it has no period, which a group with auto counter reload needs.\n"
			      "Give the event a period=, or use -c.");
	if (reloaded && attr->sample_period > ACR_MAX_PERIOD)
		return refuse(evsel, "its period is too large to be reloaded.\n"
			      "Use a period of at most %u.", ACR_MAX_PERIOD);

	if (takes_part && evsel->precise_max)
		attr->precise_ip = ACR_MAX_PRECISE;
	if (reloaded && attr->precise_ip > ACR_MAX_PRECISE)
		return refuse(evsel, "an event with :ppp cannot be reloaded.\nUse :pp.");

	if (is_cause && group_samples_counts(evsel) &&
	    !(attr->precise_ip && evsel__leader(evsel)->core.is_pmu_core))
		return refuse(evsel,
			      "its reloads discard counts, so those of :S would be too low.\n"
			      "Use :pp and a hardware leader to record them first, or remove :S.");

	/* A precise window would be sampled, which only :S has a use for. */
	if (evsel__has_acr_window(evsel) && !group_samples_counts(evsel)) {
		attr->precise_ip = 0;
		evsel->precise_max = false;
	}
	return 0;
}

/* An event that its own overflow reloads raises no interrupt, but still writes PEBS records. */
static bool can_sample(struct evsel *evsel)
{
	return evsel->core.attr.sample_period &&
	       (evsel->core.attr.precise_ip || !(evsel__acr_mask(evsel) & evsel__acr_bit(evsel)));
}

static int check_group(struct evsel *leader, u64 causes, const struct record_opts *opts)
{
	bool samples = false;
	struct evsel *pos;

	for_each_group_evsel(pos, leader) {
		if (pos->core.is_pmu_core && check_member(pos, causes, opts))
			return -EINVAL;
		samples |= can_sample(pos);
		/* A reloaded event can read zero, so only the times tell that it ran. */
		pos->core.attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED |
					      PERF_FORMAT_TOTAL_TIME_RUNNING;
	}
	if (!samples)
		return refuse(leader, "all of its group reloads itself, so none is sampled.\n"
			      "Take acr-window, or its own bit, off the event that you want to sample.");

	leader->indivisible = "auto counter reload";
	return 0;
}

/* After evsel__config(), when the periods are final. */
int evlist__check_acr(struct evlist *evlist, const struct record_opts *opts)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		u64 causes = evsel__is_group_leader(evsel) ? evsel__acr_causes(evsel) : 0;

		if (causes && check_group(evsel, causes, opts))
			return -EINVAL;
	}
	return 0;
}

/* For a tool that takes no samples. */
int evlist__refuse_acr_counting(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel__asks_for_acr(evsel))
			return refuse(evsel,
				      "auto counter reload needs a period, and counting has none.\n"
				      "Use perf record, or remove the mask.");
	}
	return 0;
}

/* Whether a cause with :ppp fits depends on the counters, so only the kernel knows. */
bool acr__explain_refusal(struct evsel *evsel, int err, struct strbuf *sb)
{
	struct evsel *leader = evsel__leader(evsel), *pos;
	u64 causes = evsel__acr_causes(evsel);

	if (err != EINVAL || !causes)
		return false;

	for_each_group_evsel(pos, leader) {
		if (pos->core.attr.precise_ip > ACR_MAX_PRECISE &&
		    (causes & evsel__acr_bit(pos))) {
			strbuf_addf(sb,
				    "'%s': :ppp confines it to counters that may be unable to cause a reload.\nUse :pp.",
				    evsel__written_name(pos));
			return true;
		}
	}
	return false;
}
