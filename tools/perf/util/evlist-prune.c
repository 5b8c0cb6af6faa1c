// SPDX-License-Identifier: GPL-2.0
/*
 * Remove events that have not been opened yet, and leave the groups as the
 * parser would have made them without those events.
 */
#include "evlist-prune.h"

#include "evlist.h"
#include "evsel.h"
#include "evsel-origin.h"

static void pass_flags(struct evsel *from, struct evsel *to)
{
	to->core.attr.pinned |= from->core.attr.pinned;
	to->core.attr.exclusive |= from->core.attr.exclusive;
}

static void clear_flags(struct evsel *evsel)
{
	evsel->core.attr.pinned = 0;
	evsel->core.attr.exclusive = 0;
}

static void change_leader(struct evsel *old, struct evsel *new)
{
	struct evsel *pos;

	evlist__for_each_entry(old->evlist, pos) {
		if (evsel__has_leader(pos, old))
			evsel__set_leader(pos, new);
	}
	new->core.nr_members = old->core.nr_members;
	old->core.nr_members = 0;
	pass_flags(old, new);
	if (!new->group_name) {
		new->group_name = old->group_name;
		old->group_name = NULL;
	}
}

static void leave_group(struct evsel *evsel)
{
	if (evsel__is_group_leader(evsel) && evsel->core.nr_members > 1)
		change_leader(evsel, evsel__next(evsel));
	evsel__leader(evsel)->core.nr_members--;
	evsel__set_leader(evsel, evsel);
}

/* Move @evsel into @leader's group, at the place where it was written. */
static void move_to_group(struct evsel *evsel, struct evsel *leader)
{
	struct evsel *pos, *prev = arch_evsel__must_be_in_group(leader) ? leader : NULL;

	leave_group(evsel);
	for_each_group_evsel(pos, leader) {
		if (pos->origin.event < evsel->origin.event)
			prev = pos;
	}

	leader->core.nr_members++;
	if (prev) {
		list_move(&evsel->core.node, &prev->core.node);
		evsel__set_leader(evsel, leader);
		evsel->core.nr_members = 0;
		pass_flags(evsel, leader);
		clear_flags(evsel);
	} else {
		list_move_tail(&evsel->core.node, &leader->core.node);
		change_leader(leader, evsel);
		clear_flags(leader);
	}
}

static void drop(struct evlist *evlist, struct evsel *evsel)
{
	struct evsel *pos, *first_match = NULL;

	evlist__for_each_entry(evlist, pos) {
		if (pos->first_wildcard_match != evsel)
			continue;
		pos->first_wildcard_match = first_match;
		if (!first_match)
			first_match = pos;
	}

	leave_group(evsel);
	evlist__remove(evlist, evsel);
	if (evsel->tracking && !evlist__empty(evlist))
		evlist__first(evlist)->tracking = true;
	evsel__put(evsel);
}

/* Would @evsel lose nothing by leaving its group for the one of @other? */
static bool belongs_with(struct evsel *evsel, struct evsel *other)
{
	struct evsel *pos;

	if (!other->core.is_pmu_core || !evsel__same_written_group(evsel, other) ||
	    evsel__leader(evsel) == evsel__leader(other))
		return false;

	if (!evsel__is_software(evsel))
		return other->pmu == evsel->pmu && other->core.idx < evsel->core.idx &&
		       !arch_evsel__must_be_in_group(evsel) && !arch_evsel__must_be_in_group(other);

	for_each_group_evsel(pos, evsel__leader(evsel)) {
		if (!evsel__is_software(pos))
			return false;
	}
	return true;
}

/* Reunite one event with the rest of its written group. Returns false if none needs it. */
static bool reunite_one(struct evlist *evlist)
{
	struct evsel *evsel, *other;
	int idx = 0;

	evlist__for_each_entry(evlist, evsel)
		evsel->core.idx = idx++;

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->origin.group)
			continue;

		evlist__for_each_entry(evlist, other) {
			if (!belongs_with(evsel, other))
				continue;

			/* A software event with a copy for each core type has one there. */
			if (evsel__is_software(evsel) && evsel->origin.wildcard)
				drop(evlist, evsel);
			else
				move_to_group(evsel, evsel__leader(other));
			return true;
		}
	}
	return false;
}

/**
 * evlist__prune - Remove and free events.
 * @evlist: A list whose groups are contiguous, with no metric that uses it.
 * @unwanted: Tells which events go.
 * @arg: Its second argument.
 *
 * The parser puts a group's software events with the first PMU. If that PMU's
 * events go, they join what is left of the group on another one. Parts of a group
 * that the caller has brought onto the same PMU are joined as well.
 */
void evlist__prune(struct evlist *evlist, bool (*unwanted)(struct evsel *evsel, void *arg),
		   void *arg)
{
	struct evsel *evsel, *next;

	evlist__for_each_entry_safe(evlist, next, evsel) {
		if (unwanted(evsel, arg))
			drop(evlist, evsel);
	}

	while (reunite_one(evlist))
		;
}
