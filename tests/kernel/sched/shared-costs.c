// SPDX-License-Identifier: GPL-2.0
/*
 * shared-costs CASE N: the nanoseconds of an open or a switch beside N events that sharing
 * cannot help, and that the search for room must therefore not make dearer.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#include "../../never-worse/known-work.h"
#include "open-event.h"

#define SAMPLES		15
/* More than a CPU has counters */
#define KINDS		12

static int there[2], back[2];

/* The threshold makes the kinds differ. */
static struct perf_event_attr kind(int number)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_RAW, .config = 0xc2 | number << 24 };
}

static void open_and_close(void)
{
	close(open_event_on(kind(0), -1, 0, -1));
}

static void round_trip(void)
{
	char byte = 0;

	if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
		err(1, "pipe");
}

static int64_t nanoseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void print_least(const char *name, void (*action)(void))
{
	int64_t least = INT64_MAX;

	for (int i = 0; i < SAMPLES; i++) {
		int64_t time = nanoseconds();

		action();
		time = nanoseconds() - time;
		least = time < least ? time : least;
	}
	printf("cost %ld %s\n", least, name);
}

/* Each cgroup has two events and no task. The CPU's own events take turns. */
static void open_beside_cgroups(int events)
{
	for (int i = 0; i < KINDS; i++)
		open_event_on(kind(i), -1, 0, -1);

	for (int i = 0; i < events; i++) {
		char path[64];
		int cgroup;

		snprintf(path, sizeof(path), "/sys/fs/cgroup/idle%d", i / 2);
		mkdir(path, 0755);
		cgroup = open(path, O_RDONLY);
		if (try_cgroup_event(kind(i % 2), cgroup, 0, -1) < 0)
			err(1, "%s", path);
		close(cgroup);
	}
	print_least("one more open", open_and_close);
}

/* A mapped event makes each switch walk the whole list. */
static void switch_with_a_mapped_event(int events)
{
	int fd = -1;
	char byte;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		_exit(0);
	}

	for (int i = 0; i < events; i++)
		fd = open_event(kind(i), -1);
	if (mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
		err(1, "mmap");
	print_least("a switch", round_trip);
}

int main(int argc, char **argv)
{
	const struct rlimit files = { 4096, 4096 };

	if (setrlimit(RLIMIT_NOFILE, &files))
		err(1, "setrlimit");
	pin(0);
	/* What the fair class spends on a switch varies by hundreds of instructions. */
	keep_other_tasks_off();

	if (argc == 3 && !strcmp(argv[1], "cgroups"))
		open_beside_cgroups(atoi(argv[2]));
	else if (argc == 3 && !strcmp(argv[1], "mapped"))
		switch_with_a_mapped_event(atoi(argv[2]));
	else
		errx(2, "usage: shared-costs cgroups|mapped N");
	return 0;
}
