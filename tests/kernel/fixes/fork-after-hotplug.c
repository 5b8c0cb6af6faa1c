// SPDX-License-Identifier: GPL-2.0
/*
 * fork-after-hotplug SUBJECT PMU VCPU CASE: open inherited events on the PMU, take its only CPU
 * offline, and fork. The child runs a loop on CPU 0, and then two on the CPU that has come back.
 * Print why the fork failed, or how many loops were counted.
 */
#include <errno.h>
#include <sys/wait.h>

#include "model-perf.h"

#define TURNS 100000

int main(int argc, char **argv)
{
	const char *wanted = *take_core(argc, argv, 1);
	struct perf_event_attr attr = generic_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	int cpu = atoi(argv[3]), fd;
	char online[64];
	uint64_t count;
	pid_t child;

	if (strcmp(wanted, "generic"))
		attr = user_event(core->insns);
	attr.disabled = 0;
	attr.inherit = 1;
	pin(0);
	fd = open_event_on(attr, 0, strcmp(wanted, "one-cpu") ? -1 : cpu, -1);
	if (!strcmp(wanted, "group"))
		open_event(attr, fd);

	snprintf(online, sizeof(online), "/sys/devices/system/cpu/cpu%d/online", cpu);
	write_file(online, "0");
	child = fork();
	if (child < 0) {
		puts(strerror(errno));
		write_file(online, "1");
		return 0;
	}
	if (!child) {
		straight_loop(TURNS, NULL);
		write_file(online, "1");
		pin(cpu);
		straight_loop(2 * TURNS, NULL);
		_exit(0);
	}

	wait(NULL);
	if (read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "cannot read");
	printf("%lu\n", count / (TURNS * STRAIGHT_INSNS));
	return 0;
}
