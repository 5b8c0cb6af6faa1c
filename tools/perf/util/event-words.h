/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVENT_WORDS_H
#define __PERF_EVENT_WORDS_H

struct parse_events_state;

int parse_events__count_name_words(const struct parse_events_state *parse_state,
				   const char *event);

#endif /* __PERF_EVENT_WORDS_H */
