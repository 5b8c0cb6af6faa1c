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

static void suggest_event(struct evsel *evsel, struct strbuf *sb)
{
	if (evsel__leader(evsel)->core.nr_members > 1) {
		strbuf_addstr(sb, evsel->core.attr.precise_ip ? "\nUse fewer p modifiers."
							      : "\nRemove the p modifier.");
		return;
	}
	strbuf_addstr(sb, "\nTry: -e '");
	evsels__format_group(&evsel, 1, "", sb);
	strbuf_addch(sb, '\'');
}

static bool explain_counting(struct evsel *evsel, const struct target *target, struct strbuf *sb)
{
	evsel->core.attr.precise_ip = 0;
	if (try_alone(evsel, target))
		return false;

	strbuf_addf(sb, "'%s' asks for precise samples, but it is counted and takes none.",
		    evsel__written_name(evsel));
	suggest_event(evsel, sb);
	return true;
}

/* What a PMU says about its precision does not hold for every event, so try the levels. */
static bool explain_level(struct evsel *evsel, const struct target *target, struct strbuf *sb)
{
	struct perf_event_attr *attr = &evsel->core.attr;
	int asked = attr->precise_ip, err;

	do {
		attr->precise_ip--;
		err = try_alone(evsel, target);
	} while (err == EOPNOTSUPP && attr->precise_ip);
	if (err == EOPNOTSUPP)
		return false;

	strbuf_addf(sb, "'%s' asks for precision level %d, but ",
		    evsel__written_name(evsel), asked);
	if (attr->precise_ip)
		strbuf_addf(sb, "the most that it can have here is %d.", (int)attr->precise_ip);
	else
		strbuf_addstr(sb, "it cannot be sampled precisely here.");

	if (err) {
		strbuf_addch(sb, '\n');
		if (prec_dist__explain_refusal(evsel, err, sb))
			return true;
		strbuf_setlen(sb, sb->len - 1);
	}
	suggest_event(evsel, sb);
	return true;
}

static bool explain_precision(struct evsel *evsel, const struct target *target, int err,
			      struct strbuf *sb)
{
	struct perf_event_attr *attr = &evsel->core.attr;
	int asked = attr->precise_ip;
	bool explained;

	if (!asked || evsel->precise_max || !evsel->evlist || !evsel->core.is_pmu_core ||
	    (err != EOPNOTSUPP && (err != EINVAL || attr->sample_period)) ||
	    !try_alone(evsel, target))
		return false;

	explained = attr->sample_period ? explain_level(evsel, target, sb)
					: explain_counting(evsel, target, sb);
	attr->precise_ip = asked;
	return explained;
}

/* If @evsel was refused for breaking a known rule, add the rule and a remedy to @sb. */
bool evsel__explain_refusal(struct evsel *evsel, const struct target *target, int err,
			    struct strbuf *sb)
{
	return amd_nb__explain_refusal(evsel, target, err, sb) ||
	       prec_dist__explain_refusal(evsel, err, sb) ||
	       explain_precision(evsel, target, err, sb);
}
