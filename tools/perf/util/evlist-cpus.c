// SPDX-License-Identifier: GPL-2.0
/*
 * Fit parsed events to the types of core that the user asked for with -C or cpu=.
 */
#include "evlist-cpus.h"

#include <errno.h>
#include <string.h>
#include <perf/cpumap.h>

#include "cpumap.h"
#include "debug.h"
#include "evlist.h"
#include "evlist-prune.h"
#include "evsel.h"
#include "evsel-origin.h"
#include "pmu.h"
#include "pmus.h"

static bool share_a_cpu(struct perf_cpu_map *a, struct perf_cpu_map *b)
{
	struct perf_cpu cpu;
	unsigned int idx;

	perf_cpu_map__for_each_cpu(cpu, idx, a) {
		if (perf_cpu_map__has(b, cpu))
			return true;
	}
	return false;
}

/* Can @evsel, together with its copies for other types of core, count on all of @cpus? */
bool evsels__cover_cpus(struct list_head *list, struct evsel *evsel, struct perf_cpu_map *cpus)
{
	struct perf_cpu_map *covered = NULL;
	struct evsel *pos;
	bool ret;

	if (!evsel->core.is_pmu_core)
		return false;

	__evlist__for_each_entry(list, pos) {
		/* A metric is parsed once for each core type. */
		bool copy = evsel__same_written_event(evsel, pos) ||
			    (evsel->metric_id && pos->metric_id);

		if (copy && pos->core.is_pmu_core)
			perf_cpu_map__merge(&covered, pos->core.pmu_cpus);
	}
	ret = perf_cpu_map__is_subset(covered, cpus);
	perf_cpu_map__put(covered);
	return ret;
}

static bool has_no_cpu(struct evsel *evsel, void *requested)
{
	if (!evsel->core.is_pmu_core && !(evsel__is_software(evsel) && evsel->origin.wildcard))
		return false;

	return !share_a_cpu(requested ?: evsel->core.cpus, evsel->core.pmu_cpus);
}

static bool no_copy_has_a_cpu(struct evsel *evsel, struct perf_cpu_map *requested)
{
	struct evsel *pos;

	evlist__for_each_entry(evsel->evlist, pos) {
		if (evsel__same_written_event(evsel, pos) && !has_no_cpu(pos, requested))
			return false;
	}
	return true;
}

/*
 * A raw code means different things to different types of core, so it is opened
 * on one type only. Returns false if @cpus do not settle which.
 */
static bool place_raw_code(struct evsel *evsel, struct perf_cpu_map *cpus)
{
	struct perf_pmu *pmu = NULL;

	while ((pmu = perf_pmus__scan_core(pmu)) != NULL) {
		if (perf_cpu_map__is_subset(pmu->cpus, cpus))
			break;
	}
	if (!pmu)
		return false;

	if (pmu != evsel->pmu) {
		evsel->pmu = pmu;
		evsel->core.attr.type = pmu->type;
		perf_cpu_map__put(evsel->core.pmu_cpus);
		evsel->core.pmu_cpus = perf_cpu_map__get(pmu->cpus);
	}
	return true;
}

static void place_raw_codes(struct evlist *evlist, struct perf_cpu_map *requested, bool advise)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		const char *text = evsel->origin.text;
		int len;

		if (!evsel->origin.unbound_raw || (requested && place_raw_code(evsel, requested)) ||
		    !advise)
			continue;

		len = strcspn(text, ":/");
		pr_warning("Note: the raw code %.*s is opened on %s only. For every type of core, write cpu/%.*s/\n",
			   len, text, evsel->pmu->name, len, text);
		advise = false;
	}
}

/* For a freshly parsed list, whose groups are final. */
void evsels__apply_cpu_terms(struct list_head *list)
{
	struct evsel *evsel, *next;
	struct evlist *evlist;
	bool has_terms = false;

	__evlist__for_each_entry(list, evsel) {
		struct perf_cpu_map *cpus = evsel->core.cpus;

		if (perf_cpu_map__equal(cpus, evsel->core.pmu_cpus))
			continue;

		has_terms = true;
		if (evsel->origin.unbound_raw && place_raw_code(evsel, cpus))
			evsel->origin.unbound_raw = false;
		else if (!evsels__cover_cpus(list, evsel, cpus))
			evsel__warn_user_requested_cpus(evsel, cpus);
	}

	evlist = has_terms && perf_pmus__num_core_pmus() > 1 ? evlist__new() : NULL;
	if (!evlist)
		return;

	/* Otherwise libperf drops a leader as it is added, before its members are there. */
	evlist__core(evlist)->needs_map_propagation = false;
	evlist__splice_list_tail(evlist, list);
	evlist__prune(evlist, has_no_cpu, /*arg=*/NULL);
	evlist__for_each_entry_safe(evlist, next, evsel) {
		evlist__remove(evlist, evsel);
		list_add_tail(&evsel->core.node, list);
	}
	evlist__put(evlist);
}

/**
 * evlist__fit_to_cpus - Settle which types of core the events are opened on.
 * @evlist: The parsed events, before metrics are added and maps are made.
 * @cpu_list: The argument of -C, or NULL.
 * @advise: Whether to point out a choice that the user may not expect.
 *
 * Return: 0, or -ENODEV after a message if no event is left.
 */
int evlist__fit_to_cpus(struct evlist *evlist, const char *cpu_list, bool advise)
{
	struct perf_cpu_map *requested = NULL;
	struct evsel *evsel;

	if (evlist__empty(evlist) || perf_pmus__num_core_pmus() == 1)
		return 0;

	if (cpu_list) {
		/* evlist__create_maps() reports a malformed list. */
		requested = perf_cpu_map__new(cpu_list);
		if (!requested)
			return 0;
	}

	place_raw_codes(evlist, requested, advise);

	evlist__for_each_entry(evlist, evsel) {
		if (requested && no_copy_has_a_cpu(evsel, requested))
			evsel__warn_user_requested_cpus(evsel, requested);
	}
	evlist__prune(evlist, has_no_cpu, requested);
	perf_cpu_map__put(requested);

	if (evlist__empty(evlist)) {
		ui__error("No supported events found.\n"
			  "None of the events can count on the requested CPUs.\n");
		return -ENODEV;
	}
	return 0;
}

/* When a task is counted, a software event runs only while its group does. */
void evlist__note_confined_software(struct evlist *evlist)
{
	struct evsel *evsel, *pos;

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->origin.group || !evsel__is_software(evsel))
			continue;

		evlist__for_each_entry(evlist, pos) {
			if (!evsel__is_hybrid(pos) || !evsel__same_written_group(evsel, pos) ||
			    evsel__leader(pos) == evsel__leader(evsel))
				continue;

			pr_warning("Note: '%s' counts with its group, on %s only. Put it outside the braces to count it everywhere.\n",
				   evsel__written_name(evsel), evsel->group_pmu_name);
			break;
		}
	}
}
