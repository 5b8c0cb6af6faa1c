// SPDX-License-Identifier: GPL-2.0
/*
 * other-cpu [plain]: print what a task's event that is bound to CPU 0 makes of the task's
 * time on CPU 1, with attr.time_on_pmu or without.
 */
#include <stdio.h>
#include <sys/wait.h>

#include "moving-task.h"

#define HOME	0
#define AWAY	1

static void show(const char *when, int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		err(1, "cannot read an event");
	printf("%s: %s\n", when, !reading.enabled ? "no time" :
	       reading.running == reading.enabled ? "always ran" : "waited");
}

static int open_at_home(struct perf_event_attr attr, int leader)
{
	return open_event_on(attr, 0, HOME, leader);
}

static struct perf_event_attr task_clock(void)
{
	struct perf_event_attr attr = branches;

	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_TASK_CLOCK;
	return attr;
}

static void come_and_go(void)
{
	int fd;

	pin(AWAY);
	fd = open_at_home(branches, -1);
	work_on(AWAY);
	show("opened away", fd);
	work_on(HOME);
	work_on(AWAY);
	show("then at home and away", fd);
}

/* The task has events already, and nothing in the open or the enabling schedules the new one. */
static void enable_away(void)
{
	struct perf_event_attr attr = branches;
	int fd;

	pin(AWAY);
	open_event(task_clock(), -1);
	attr.disabled = 1;
	fd = open_at_home(attr, -1);
	ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	work_on(AWAY);
	show("enabled away", fd);
}

/* The hardware member takes the software leader to its own PMU. */
static void group(void)
{
	int alone, leader, member;

	pin(HOME);
	alone = open_at_home(task_clock(), -1);
	leader = open_at_home(task_clock(), -1);
	member = open_at_home(branches, leader);
	work_on(HOME);
	work_on(AWAY);
	show("a software event", alone);
	show("a software leader", leader);
	show("its member", member);
}

/* A child for each CPU. On its parent's CPU, the two swap their contexts. */
static void inherit(void)
{
	struct perf_event_attr attr = branches;
	int fd;

	pin(AWAY);
	attr.inherit = 1;
	fd = open_at_home(attr, -1);
	for (int cpu = HOME; cpu <= AWAY; cpu++) {
		if (!fork()) {
			work_on(cpu);
			work_on(AWAY);
			_exit(0);
		}
		wait(NULL);
	}
	show("with children", fd);
}

/* An event that does wait still says so. */
static void crowd(void)
{
	int fd = -1;

	pin(HOME);
	for (int i = 0; i < 16; i++)
		fd = open_at_home(unshared(branches), -1);
	work_on(HOME);
	work_on(AWAY);
	show("one of too many", fd);
}

int main(int argc, char **argv)
{
	void (*const cases[])(void) = { come_and_go, enable_away, group, inherit, crowd };

	if (argc == 1)
		set_time_on_pmu(&branches);

	/* Each case starts without events. */
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		int status;

		if (!fork()) {
			cases[i]();
			return 0;
		}
		if (wait(&status) < 0 || status)
			return 1;
	}
	return 0;
}
