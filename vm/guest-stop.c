// SPDX-License-Identifier: GPL-2.0
/* Ending the guest's processes, so that they can finish their files. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "channel.h"
#include "guest.h"

static atomic_bool all_were_told;

static void *kill_after_grace(void *unused)
{
	char line[100];

	sleep_by_host_clock(GRACE_SECONDS);
	/* perf-vm finds this in the kernel's log. dprintf() would seek, which the log refuses. */
	sprintf(line, "<3>perf-vm: killed: what still ran %d seconds after it was told to end\n",
		GRACE_SECONDS);
	write_all(open("/dev/kmsg", O_WRONLY), line, strlen(line));
	kill(-1, SIGKILL);
	return NULL;
}

static void start_grace(void)
{
	static atomic_flag started = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&started))
		start_thread(kill_after_grace, NULL);
}

static bool catches(pid_t process, int number)
{
	unsigned long long caught = 0;
	char text[256];
	FILE *status;

	snprintf(text, sizeof(text), "/proc/%d/status", process);
	status = fopen(text, "re");
	if (!status)
		return false;
	while (fgets(text, sizeof(text), status))
		sscanf(text, "SigCgt: %llx", &caught);
	fclose(status);
	return caught >> (number - 1) & 1;
}

/* A program with no handler for SIGHUP, such as perf record, would die on the spot. */
static void hang_up(void)
{
	DIR *processes = opendir("/proc");
	struct dirent *entry;

	while ((entry = readdir(processes))) {
		pid_t process = atoi(entry->d_name);

		if (process > 1)
			kill(process, catches(process, SIGHUP) ? SIGHUP : SIGTERM);
	}
	closedir(processes);
}

/* Ctrl-C is for the command's process group, as on a terminal. The others end the machine. */
void pass_signal(pid_t command, int number)
{
	if (number == SIGINT) {
		kill(-command, SIGINT);
	} else if (!atomic_exchange(&all_were_told, true)) {
		if (number == SIGHUP)
			hang_up();
		else
			kill(-1, SIGTERM);
		kill(-1, SIGCONT);
	}
	start_grace();
}

/* A shell that is told to end does not wait for the perf record that it has started. */
void end_leftovers(void)
{
	pass_signal(0, SIGTERM);
	while (wait(NULL) > 0)
		;
}
