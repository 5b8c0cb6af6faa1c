// SPDX-License-Identifier: GPL-2.0
/*
 * Sandy Bridge samples INST_RETIRED.PREC_DIST truly only while the other general
 * counters are idle. The kernel therefore wants it to be exclusive, and refuses
 * it a sibling on a general counter. All it can say is EINVAL.
 */
#include "intel-prec-dist.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "evsel-origin.h"
#include "header.h"
#include "strbuf.h"

#define PREC_DIST_CODE		0x01c0
/* Event, unit mask, edge, any-thread, invert and threshold. */
#define EVENT_SELECT_BITS	0xffa4ffff

static bool is_sandy_bridge(void)
{
	char *id = get_cpuid_allow_env_override((struct perf_cpu){ .cpu = -1 });
	bool ret = id && (strstarts(id, "GenuineIntel-6-2A") || strstarts(id, "GenuineIntel-6-2D"));

	free(id);
	return ret;
}

static bool is_prec_dist(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return attr->type == PERF_TYPE_RAW && attr->sample_period &&
	       (attr->config & EVENT_SELECT_BITS) == PREC_DIST_CODE && is_sandy_bridge();
}

static void suggest_exclusive(struct evsel *leader, struct strbuf *sb)
{
	struct evsel **members = calloc(leader->core.nr_members + 1, sizeof(*members));
	struct evsel *pos;
	int nr = 0;

	if (!members)
		return;

	for_each_group_evsel(pos, leader)
		members[nr++] = pos;
	strbuf_addstr(sb, "\nAsk for exclusive access with the x modifier: -e '");
	evsels__format_group(members, nr, "x", sb);
	strbuf_addch(sb, '\'');
	free(members);
}

static void explain_rule(struct evsel *prec_dist, struct strbuf *sb)
{
	struct evsel *leader = evsel__leader(prec_dist);

	strbuf_addf(sb,
		    "On Sandy Bridge, '%s' (INST_RETIRED.PREC_DIST) samples precisely only while\n"
		    "the other general counters are idle.", evsel__written_name(prec_dist));
	if (leader->core.nr_members > 1)
		strbuf_addstr(sb, " Its group can hold only fixed-counter and software events.");
	if (!leader->core.attr.exclusive)
		suggest_exclusive(leader, sb);
}

bool prec_dist__explain_refusal(struct evsel *evsel, int err, struct strbuf *sb)
{
	struct evsel *leader = evsel__leader(evsel), *pos;

	if (err != EINVAL || !evsel->evlist || !evsel->core.is_pmu_core)
		return false;

	for_each_group_evsel(pos, leader) {
		if (pos == evsel)
			break;
		if (pos->core.attr.precise_ip && is_prec_dist(pos)) {
			explain_rule(pos, sb);
			return true;
		}
	}

	/* With :P it failed even imprecisely, and an exclusive leader breaks no rule. */
	if (evsel->core.attr.precise_ip && !evsel->precise_max && !evsel->core.attr.exclusive &&
	    is_prec_dist(evsel)) {
		explain_rule(evsel, sb);
		return true;
	}
	return false;
}

/* @evsel asked for the most precision and got none. @err refused the lowest level. */
void prec_dist__warn_imprecise(struct evsel *evsel, int err)
{
	struct strbuf sb = STRBUF_INIT;

	if (!evsel->evlist || !is_prec_dist(evsel))
		return;

	if (err == EINVAL)
		explain_rule(evsel, &sb);
	else
		strbuf_addstr(&sb,
			      "The kernel offers no PEBS. On Sandy Bridge, it needs recent microcode.");
	ui__warning("'%s' falls back to imprecise sampling.\n%s\n",
		    evsel__written_name(evsel), sb.buf);
	strbuf_release(&sb);
}
