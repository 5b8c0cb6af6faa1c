// SPDX-License-Identifier: GPL-2.0
/*
 * inherited-counts reset|exec|wait: print how many children an inherited event has counted.
 * Each child runs the same loop, and ends before the next begins. With "wait" the event never
 * runs, and the number is that of the children whose time it has been enabled for.
 */
#include <sys/wait.h>

#include "model-perf.h"

#define TURNS		100000
#define CHILDREN	20

static void run_children(bool exec)
{
	for (int i = 0; i < CHILDREN; i++) {
		if (fork()) {
			wait(NULL);
			continue;
		}
		if (exec)
			execl("/proc/self/exe", "inherited-counts", "child", NULL);
		straight_loop(TURNS, NULL);
		_exit(0);
	}
}

/* The first event runs, and the second waits for a CPU that no task comes to. */
static void compare_times(struct perf_event_attr attr)
{
	struct { uint64_t count, enabled; } running, waiting;
	int first, second;

	pin(0);
	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED;
	first = open_event_on(attr, 0, 0, -1);
	second = open_event_on(attr, 0, 1, -1);
	run_children(false);
	if (read(first, &running, sizeof(running)) < 0 ||
	    read(second, &waiting, sizeof(waiting)) < 0)
		err(1, "cannot read");
	printf("%.0f\n", (double)CHILDREN * waiting.enabled / running.enabled);
}

int main(int argc, char **argv)
{
	const uint64_t each = TURNS * STRAIGHT_INSNS;
	struct perf_event_attr attr = {
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.inherit = 1,
		.exclude_kernel = 1,
	};
	uint64_t count;
	bool exec;
	int fd;

	if (argc != 2)
		errx(1, "usage: inherited-counts reset|exec|wait");
	if (!strcmp(argv[1], "child")) {
		straight_loop(TURNS, NULL);
		return 0;
	}

	if (!strcmp(argv[1], "wait")) {
		compare_times(attr);
		return 0;
	}

	exec = !strcmp(argv[1], "exec");
	attr.disabled = exec;
	attr.enable_on_exec = exec;
	fd = open_event(attr, -1);
	if (!exec) {
		run_children(false);
		ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	}
	run_children(exec);
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "cannot read");
	printf("%lu\n", count / each);
	return 0;
}
