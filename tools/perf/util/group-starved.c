// SPDX-License-Identifier: GPL-2.0
/*
 * A group is checked against an empty PMU when it is opened, so it can open and
 * yet never get its counters. Say so afterwards, and name what can be in its way.
 */
#include "group-starved.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <internal/xyarray.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "evsel-origin.h"
#include "group-clash.h"
#include "group-trial.h"
#include "pmu.h"
#include "strbuf.h"
#include "target.h"
#include "util.h"

#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* Each warning lists the other events, and searches /proc. */
#define MAX_WARNINGS 4

struct starved {
	const struct target	*target;
	struct pinned_groups	pinned;
	int			nr;
};

/* In order of precedence, when the CPUs and the members of a group differ. */
enum fate {
	FATE_NOT_ENABLED,
	/* The event reports no times, so it may have run all the same. */
	FATE_COUNTED_NOTHING,
	FATE_NEVER_RAN,
	FATE_RAN,
};

static bool reads_group(const struct evsel *evsel)
{
	return evsel->core.attr.read_format & PERF_FORMAT_GROUP;
}

static enum fate read_fate(struct evsel *evsel, int fd, u64 *values, size_t size)
{
	u64 format = evsel->core.attr.read_format;
	ssize_t got = read(fd, values, size);

	/* That is how a pinned event says that it could not get on. */
	if (got == 0)
		return FATE_NEVER_RAN;
	/* Not knowing is no reason to warn. */
	if (got < 0)
		return FATE_RAN;

	if ((format & READ_TIMES) == READ_TIMES) {
		if (values[2])
			return FATE_RAN;
		return values[1] ? FATE_NEVER_RAN : FATE_NOT_ENABLED;
	}
	return values[reads_group(evsel) ? 1 : 0] ? FATE_RAN : FATE_COUNTED_NOTHING;
}

static enum fate event_fate(struct evsel *evsel)
{
	size_t size = perf_evsel__read_size(&evsel->core);
	struct xyarray *fds = evsel->core.fd;
	enum fate fate = FATE_NOT_ENABLED;
	u64 *values = malloc(size);

	if (!values || !fds || evsel__is_non_perf_event_open_pmu(evsel))
		goto out;

	for (int cpu = 0; cpu < xyarray__max_x(fds) && fate != FATE_RAN; cpu++) {
		for (int thread = 0; thread < xyarray__max_y(fds) && fate != FATE_RAN; thread++) {
			int *fd = xyarray__entry(fds, cpu, thread);

			fate = max(fate, read_fate(evsel, *fd, values, size));
		}
	}
out:
	free(values);
	return fate;
}

static enum fate member_fate(struct evsel *evsel)
{
	if (!evsel->supported || evsel__is_software(evsel))
		return FATE_NOT_ENABLED;
	return event_fate(reads_group(evsel) ? evsel__leader(evsel) : evsel);
}

static enum fate group_fate(struct evsel *leader, struct evsel **written, int nr,
			    const struct target *target)
{
	enum fate fate = FATE_NOT_ENABLED;
	struct evsel *pos;

	for_each_group_evsel(pos, leader) {
		if (fate != FATE_RAN)
			fate = max(fate, member_fate(pos));
	}

	/* A task need not visit every type of core, so a copy on any one of them will do. */
	for (int i = 0; i < nr && fate != FATE_RAN && !target__has_cpu(target); i++) {
		if (!evsel__has_leader(written[i], leader))
			fate = max(fate, member_fate(written[i]));
	}
	return fate;
}

static struct evsel *first_hardware_member(struct evsel *leader)
{
	return evsels__first_hardware(&evlist__core(leader->evlist)->entries, leader);
}

static void list_rivals(struct evsel *leader, const struct perf_pmu *pmu, struct strbuf *sb)
{
	bool takes_turns = false;
	struct evsel *pos;

	evlist__for_each_entry(leader->evlist, pos) {
		const struct perf_event_attr *attr = &pos->core.attr;
		struct evsel *member;

		if (pos == leader || !pos->supported || !evsel__is_group_leader(pos))
			continue;
		member = first_hardware_member(pos);
		if (!member || member->pmu != pmu)
			continue;

		if (attr->pinned || attr->exclusive)
			strbuf_addf(sb, "  - %s, which is %s\n", evsel__written_name(pos),
				    attr->pinned ? "pinned" : "exclusive");
		else
			takes_turns = true;
	}
	if (takes_turns)
		strbuf_addstr(sb,
			      "  - the other events of this command, if the run was too short for all to have a turn\n");
}

static void warn(struct evsel *leader, struct evsel *member, enum fate fate,
		 const struct starved *starved)
{
	const struct target *target = starved->target;
	bool exclusive = leader->core.attr.exclusive;
	struct strbuf sb = STRBUF_INIT;
	char processes[BUFSIZ];

	if (evsel__explain_no_room(leader, target, &starved->pinned, &sb))
		goto out;

	strbuf_addf(&sb, "The %s%s '%s' %s on %s. What can be in its way:\n",
		    exclusive ? "exclusive " : leader->core.attr.pinned ? "pinned " : "",
		    leader->core.nr_members > 1 ? "group of" : "event", evsel__written_name(leader),
		    fate == FATE_NEVER_RAN ? "never ran" : "counted nothing, and may not have run",
		    evsel__pmu_name(member));

	if (evsel__is_hybrid(member) && !target__has_cpu(target))
		strbuf_addstr(&sb, "  - the workload, if it never ran on that type of core\n");
	/* For any other group, the trial has cleared the watchdog. */
	if ((exclusive || leader->core.nr_members <= 1) && member->core.is_pmu_core &&
	    sysctl__nmi_watchdog_enabled())
		strbuf_addstr(&sb,
			      "  - the NMI watchdog: echo 0 > /proc/sys/kernel/nmi_watchdog\n");
	list_rivals(leader, member->pmu, &sb);
	strbuf_addf(&sb, "  - %s events of other programs\n",
		    exclusive ? "any" : "pinned, exclusive or CPU-wide");
	if (dump_perf_event_processes(processes, sizeof(processes)))
		strbuf_addstr(&sb, processes);
out:
	pr_warning("%s", sb.buf);
	strbuf_release(&sb);
}

static int check_written_group(struct evsel **written, int nr, void *arg)
{
	struct starved *starved = arg;

	for (int i = 0; i < nr; i++) {
		struct evsel *leader = written[i];
		const struct perf_event_attr *attr = &leader->core.attr;
		struct evsel *member;
		enum fate fate;

		if (!evsel__is_group_leader(leader) || !leader->supported || leader->diagnosed ||
		    leader->metric_id || leader->cgrp || evsel__is_bpf(leader) ||
		    !(leader->core.nr_members > 1 || attr->pinned || attr->exclusive))
			continue;

		member = first_hardware_member(leader);
		if (!member || evsel__is_aux_event(leader))
			continue;

		fate = group_fate(leader, written, nr, starved->target);
		if (fate != FATE_NEVER_RAN && fate != FATE_COUNTED_NOTHING)
			continue;

		leader->diagnosed = true;
		if (starved->nr++ < MAX_WARNINGS)
			warn(leader, member, fate, starved);
	}
	return 0;
}

/* For the groups, and the pinned and exclusive events, that the user wrote. They are still open. */
void evlist__warn_starved(struct evlist *evlist, const struct target *target)
{
	struct starved starved = { .target = target };

	pinned_groups__init(&starved.pinned, evlist);
	evsels__visit_written_groups(&evlist__core(evlist)->entries, check_written_group,
				     &starved);
	if (starved.nr > MAX_WARNINGS)
		pr_warning("The same goes for %d more.\n", starved.nr - MAX_WARNINGS);
}
