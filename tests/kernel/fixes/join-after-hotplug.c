// SPDX-License-Identifier: GPL-2.0
/* Try to join a CPU-wide group whose CPU has been offline, and print what the kernel says. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_on_cpu_1(int leader)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .type = PERF_TYPE_SOFTWARE };

	return syscall(SYS_perf_event_open, &attr, -1, 1, leader, 0);
}

int main(int argc, char **argv)
{
	int leader = open_on_cpu_1(-1), online = open(argv[1], O_WRONLY), sibling;

	if (leader < 0 || write(online, "0", 1) != 1 || write(online, "1", 1) != 1)
		err(1, "usage: join-after-hotplug /sys/devices/system/cpu/cpu1/online");
	sibling = open_on_cpu_1(leader);
	puts(sibling < 0 ? strerror(errno) : "joined");
	/* In the other order, the sibling would be left with a leader that is freed. */
	close(sibling);
	close(leader);
	return 0;
}
