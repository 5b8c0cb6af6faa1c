// SPDX-License-Identifier: GPL-2.0
/*
 * Tell an event's name from its modifiers.
 *
 * Letters cannot do it: "up" is a fine name for a probe. Modifiers come after
 * the name, and the name is one word, or two for a tracepoint. That leaves
 * "a:up" in doubt, and there it depends on what "a" is.
 */
#include "event-words.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/tracing_path.h>
#include <linux/ctype.h>
#include <linux/string.h>

#include "parse-events.h"
#include "pmu.h"
#include "pmus.h"
#include "string2.h"

static bool is_event(const char *name)
{
	struct perf_pmu *pmu = NULL;

	while ((pmu = perf_pmus__scan_for_event(pmu, name)) != NULL) {
		if (perf_pmu__have_event(pmu, name))
			return true;
	}
	return false;
}

static bool is_tracepoint_system(const char *name)
{
	char *path = get_events_file(name);
	bool exists = path && !access(path, F_OK);

	put_events_file(path);
	return exists;
}

/* How many of the words at the start of @event make up its name? */
int parse_events__count_name_words(const struct parse_events_state *parse_state,
				   const char *event)
{
	size_t len = strcspn(event, ":/");
	const char *second, *rest;
	char buf[NAME_MAX + 1];
	char *first;

	if (event[len] != ':')
		return 1;

	second = skip_spaces(event + len + 1);
	rest = skip_spaces(second + strspn(second, PARSE_EVENTS_MODIFIERS));
	/* Nothing follows modifiers. */
	if (*rest)
		return 2;

	snprintf(buf, sizeof(buf), "%.*s", (int)len, event);
	first = strim(buf);
	if (strisglob(first))
		return 2;
	if (parse_state->fake_pmu || is_event(first))
		return 1;
	/* If it is neither, "bad event name" is the likelier complaint. */
	return parse_state->fake_tp || is_tracepoint_system(first) ? 2 : 1;
}
