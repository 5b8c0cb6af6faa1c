// SPDX-License-Identifier: GPL-2.0
/* Try to join a CPU-wide group whose CPU has been offline, and print what the kernel says. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "open-event.h"

int main(int argc, char **argv)
{
	const struct perf_event_attr clock = { .type = PERF_TYPE_SOFTWARE };
	int leader = open_event_on(clock, -1, 1, -1), online = open(argv[1], O_WRONLY), sibling;

	if (write(online, "0", 1) != 1 || write(online, "1", 1) != 1)
		err(1, "usage: join-after-hotplug /sys/devices/system/cpu/cpu1/online");
	sibling = try_event(clock, -1, 1, leader);
	puts(sibling < 0 ? strerror(errno) : "joined");
	/* In the other order, the sibling would be left with a leader that is freed. */
	close(sibling);
	close(leader);
	return 0;
}
