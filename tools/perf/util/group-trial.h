/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_GROUP_TRIAL_H
#define __PERF_GROUP_TRIAL_H

#include <stdbool.h>
#include <sys/types.h>

struct evsel;
struct target;

/* More members than a PMU has counters, with room for software events. */
#define GROUP_TRIAL_MAX 128

/* Some members of a group, opened to see whether the kernel takes them. They never count. */
struct group_trial {
	struct evsel	*leader;
	pid_t		pid;
	int		cpu;
	int		nr_fds;
	int		fds[GROUP_TRIAL_MAX];
};

void group_trial__init(struct group_trial *trial, struct evsel *leader,
		       const struct target *target);
bool group_trial__add(struct group_trial *trial, struct evsel *evsel,
		      struct evsel **plan, int nr_planned);
void group_trial__add_watchdog(struct group_trial *trial, struct evsel *like);
void group_trial__close(struct group_trial *trial);

#endif /* __PERF_GROUP_TRIAL_H */
