// SPDX-License-Identifier: GPL-2.0
/* The kernel answers a broken rule with a bare error number. Find the rule. */
#include "evsel-refusal.h"

#include <errno.h>

#include "amd-nb.h"
#include "evsel.h"
#include "evsel-origin.h"
#include "group-trial.h"
#include "intel-prec-dist.h"
#include "strbuf.h"

/* Returns 0, or why the kernel refuses @evsel by itself. */
static int try_alone(struct evsel *evsel, const struct target *target)
{
	struct group_trial trial;
	int err;

	group_trial__init(&trial, evsel__leader(evsel), target);
	err = group_trial__add(&trial, evsel, &evsel, 1) ? 0 : errno;
	group_trial__close(&trial);
	return err;
}

/**
 * evsel__probe_precision - Find out whether a refused event would do with less precision.
 * @evsel: The event. evsel__explain_refusal() reports the result.
 * @target: What it measures.
 * @err: Why it was refused.
 *
 * What a PMU says about its precision does not hold for every event, so try the levels.
 */
void evsel__probe_precision(struct evsel *evsel, const struct target *target, int err)
{
	struct perf_event_attr *attr = &evsel->core.attr;
	int asked = attr->precise_ip, old_errno = errno;

	evsel->lower_precise.found = false;
	if (!asked || evsel->precise_max || !evsel->evlist || !evsel->core.is_pmu_core ||
	    (err != EOPNOTSUPP && (err != EINVAL || attr->sample_period)))
		return;

	if (try_alone(evsel, target)) {
		/* An event that is counted can have no precision at all. */
		do {
			attr->precise_ip = attr->sample_period ? attr->precise_ip - 1 : 0;
			err = try_alone(evsel, target);
		} while (err == EOPNOTSUPP && attr->precise_ip);

		evsel->lower_precise.found = attr->sample_period ? err != EOPNOTSUPP : !err;
		evsel->lower_precise.level = attr->precise_ip;
		evsel->lower_precise.err = err;
		attr->precise_ip = asked;
	}
	errno = old_errno;
}

static void suggest_event(struct evsel *evsel, struct strbuf *sb)
{
	if (evsel__leader(evsel)->core.nr_members > 1) {
		strbuf_addstr(sb, evsel->core.attr.precise_ip ? "Use fewer p modifiers."
							      : "Remove the p modifier.");
		return;
	}
	strbuf_addstr(sb, "Try: -e '");
	evsels__format_group(&evsel, 1, "", sb);
	strbuf_addch(sb, '\'');
}

static bool explain_precision(struct evsel *evsel, const struct target *target, struct strbuf *sb)
{
	struct perf_event_attr *attr = &evsel->core.attr;
	int asked = attr->precise_ip, level = evsel->lower_precise.level;
	const char *name = evsel__written_name(evsel);

	if (!evsel->lower_precise.found)
		return false;

	if (!attr->sample_period) {
		strbuf_addf(sb, "'%s' asks for precise samples, but it is counted and takes none.",
			    name);
	} else {
		strbuf_addf(sb, "'%s' asks for precision level %d, but ", name, asked);
		if (level)
			strbuf_addf(sb, "the most that it can have here is %d.", level);
		else
			strbuf_addstr(sb, "it cannot be sampled precisely here.");
	}
	strbuf_addch(sb, '\n');

	/* The advice is for the event at that level. */
	attr->precise_ip = level;
	if (!prec_dist__explain_refusal(evsel, target, evsel->lower_precise.err, sb))
		suggest_event(evsel, sb);
	attr->precise_ip = asked;
	return true;
}

/* If @evsel was refused for breaking a known rule, add the rule and a remedy to @sb. */
bool evsel__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			    struct strbuf *sb)
{
	return amd_nb__explain_refusal(evsel, target, err, sb) ||
	       prec_dist__explain_refusal(evsel, target, err, sb) ||
	       explain_precision(evsel, target, sb);
}
