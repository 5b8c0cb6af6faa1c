// SPDX-License-Identifier: GPL-2.0
/*
 * For LD_PRELOAD: a perf_event_open() that checks groups and counts nothing, so
 * that tests of the event syntax depend neither on the host's PMU nor on privilege.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <unistd.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#define NR_COUNTERS	4
#define MAX_FDS		65536

/* For each leader, the counters that its group takes. */
static unsigned char counters[MAX_FDS];

static long refuse(int error)
{
	errno = error;
	return -1;
}

static long open_event(const struct perf_event_attr *attr, int group_fd)
{
	bool hardware = attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT &&
			attr->type != PERF_TYPE_BREAKPOINT;
	int fd;

	if (group_fd < -1 || group_fd >= MAX_FDS)
		return refuse(EBADF);
	if (group_fd >= 0 &&
	    (attr->pinned || attr->exclusive || counters[group_fd] + hardware > NR_COUNTERS))
		return refuse(EINVAL);

	fd = open("/dev/zero", O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return fd;
	if (fd >= MAX_FDS) {
		close(fd);
		return refuse(EMFILE);
	}

	counters[fd] = 0;
	counters[group_fd < 0 ? fd : group_fd] += hardware;
	return fd;
}

long syscall(long number, ...)
{
	long (*real)(long number, ...);
	va_list list;
	long arg[6];

	va_start(list, number);
	for (int i = 0; i < 6; i++)
		arg[i] = va_arg(list, long);
	va_end(list);

	if (number == SYS_perf_event_open)
		return open_event((void *)arg[0], arg[3]);

	real = dlsym(RTLD_NEXT, "syscall");
	return real(number, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
}
