// SPDX-License-Identifier: GPL-2.0
/*
 * twelve-events SCOPE PROGRAM RUNS SEED: twelve equal events take turns on four counters of
 * CPU 0, while a pinned one has the true count. Prints the mean and the largest error of their
 * scaled counts in percent, and how many of them never ran. The NMI watchdog has to be off.
 *
 * twelve-events SCOPE cost SECOND: prints the kernel's instructions and its writes to the PMU
 * in that second of a busy run, counting from 1, less those of a second without the events.
 *
 * SCOPE is "task", "cgroup" or "cpu". The programs are at the end of this file.
 */
#include <math.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "../fuzz/fuzz-random.h"
#include "../never-worse/known-work.h"
#include "../never-worse/ticks.h"
#include "meters.h"
#include "tsc.h"

#define EVENTS		12
#define COUNTERS	4
#define MS		(SECOND / 1000)
#define CGROUP		"/sys/fs/cgroup/twelve-events"

static const char *scope;
static int events[EVENTS];

/* Up to @end, spend @percent of the time on a loop that is dense with branches. */
static void work_until(int64_t end, int percent)
{
	while (now() < end) {
		if (percent)
			empty_loop(10 * percent, NULL);
		if (percent < 100)
			straight_loop(20 * (100 - percent) / 100 ?: 1, NULL);
	}
}

static void phases_for(int64_t length, int64_t phase)
{
	for (int64_t time = now(), end = time + length; time < end; ) {
		time += phase / 2 + below(phase);
		work_until(time < end ? time : end, below(101));
	}
}

/* A second of phases that last about 30 ms */
static void phases(void)
{
	phases_for(SECOND, 30 * MS);
}

static void frames_of(int64_t period)
{
	for (int64_t time = now(), end = time + SECOND; time < end; time += period) {
		work_until(time + period / 4, 100);
		work_until(time + period, 0);
	}
}

/* A second of frames that take a whole number of milliseconds */
static void frames(void)
{
	frames_of((10 + below(39)) * MS);
}

/* The same with the period of mainline's twelve turns, then a half, a third and a quarter of it */
static void in_step(void)
{
	static int run;

	frames_of(EVENTS * TICK / (1 + run++ % 4));
}

static void brief(void)
{
	phases_for(15 * MS, 3 * MS);
}

/* 50 requests of 0.2 ms */
static void sleepy(void)
{
	for (int i = 0; i < 50; i++) {
		usleep(9000 + below(2000));
		empty_loop(10000, NULL);
	}
}

/* The same, just after a tick, so that the tick never finds it running */
static void ticking(void)
{
	for (int i = 0; i < 50; i++) {
		sleep_until(next_tick());
		empty_loop(10000, NULL);
	}
}

/* 200 children that each work for 0.1 ms. */
static void children(void)
{
	for (int i = 0; i < 200; i++) {
		sleep_until(next_tick());
		if (!syscall(SYS_fork)) {
			empty_loop(5000, NULL);
			_exit(0);
		}
		wait(NULL);
	}
}

static struct perf_event_attr branches(void)
{
	return unshared(known_attr(find_known_event("branches"), 0));
}

/* The size of the largest group that the kernel accepts */
static int general_counters(void)
{
	int size = 0;

	while ((events[size] = try_event(branches(), -1, 0, size ? events[0] : -1)) >= 0)
		size++;
	for (int i = 0; i < size; i++)
		close(events[i]);
	return size;
}

/* Returns one of the pinned events that leave four counters. */
static int take_other_counters(void)
{
	struct perf_event_attr attr = branches();
	int fd = -1;

	attr.pinned = 1;
	for (int i = general_counters(); i > COUNTERS; i--)
		fd = open_event_on(attr, -1, 0, -1);
	if (fd < 0)
		errx(1, "this needs more than %d counters", COUNTERS);
	return fd;
}

static void open_events(void)
{
	struct perf_event_attr attr = branches();
	int cgroup = open(CGROUP, O_RDONLY);

	attr.disabled = 1;
	attr.inherit = !strcmp(scope, "task");
	for (int i = 0; i < EVENTS; i++) {
		if (attr.inherit)
			events[i] = try_event(attr, 0, -1, -1);
		else if (!strcmp(scope, "cgroup"))
			events[i] = try_cgroup_event(attr, cgroup, 0, -1);
		else if (!strcmp(scope, "cpu"))
			events[i] = try_event(attr, -1, 0, -1);
		else
			errx(2, "no scope is named '%s'", scope);
		if (events[i] < 0)
			err(1, "cannot open an event");
	}
	close(cgroup);
	for (int i = 0; i < EVENTS; i++)
		ioctl(events[i], PERF_EVENT_IOC_ENABLE, 0);
}

static void close_events(void)
{
	for (int i = 0; i < EVENTS; i++)
		close(events[i]);
}

static void print_errors(void (*program)(void), int runs, int pinned)
{
	double sum = 0, worst = 0;
	int never = 0;

	for (int run = 0; run < runs; run++) {
		struct reading before[EVENTS], after[EVENTS];
		double truth;

		usleep(10000 + below(4000));
		open_events();
		for (int i = 0; i < EVENTS; i++)
			before[i] = take_reading(events[i]);
		truth = take_reading(pinned).count;
		program();
		truth = take_reading(pinned).count - truth;
		for (int i = 0; i < EVENTS; i++)
			after[i] = take_reading(events[i]);
		close_events();

		for (int i = 0; i < EVENTS; i++) {
			double count = after[i].count - before[i].count, error = 100;

			if (after[i].running == before[i].running)
				never++;
			else
				error *= fabs(count * (after[i].enabled - before[i].enabled) /
					      (after[i].running - before[i].running) / truth - 1);
			sum += error;
			worst = fmax(worst, error);
		}
	}
	printf("%.2f %.1f %d\n", sum / runs / EVENTS, worst, never);
}

static int64_t cost_of_second(struct meter meter, int second)
{
	int64_t before;

	work_until(now() + (second - 1) * SECOND, 0);
	before = read_meter(meter);
	work_until(now() + SECOND, 0);
	return read_meter(meter) - before;
}

static int64_t added_cost(struct meter meter, int second)
{
	int64_t without = cost_of_second(meter, 1), with;

	open_events();
	with = cost_of_second(meter, second);
	close_events();
	return with - without;
}

static const struct {
	const char *name;
	void (*run)(void);
} programs[] = {
	{ "phases", phases }, { "frames", frames }, { "in-step", in_step }, { "brief", brief },
	{ "sleepy", sleepy }, { "ticking", ticking }, { "children", children },
};

int main(int argc, char **argv)
{
	int pinned;

	if (argc < 4)
		errx(2, "usage: twelve-events SCOPE PROGRAM RUNS SEED, or SCOPE cost SECOND");
	scope = argv[1];
	pin(0);
	mkdir(CGROUP, 0755);
	write_file(CGROUP "/cgroup.procs", "0");
	pinned = take_other_counters();

	if (!strcmp(argv[2], "cost")) {
		printf("%ld ", added_cost(open_odometer(), atoi(argv[3])));
		printf("%ld\n",
		       added_cost(open_msr_tracepoint("write_msr", PMU_MSRS), atoi(argv[3])));
		return 0;
	}
	for (size_t i = 0; argc == 5 && i < ARRAY_SIZE(programs); i++) {
		if (!strcmp(argv[2], programs[i].name)) {
			random_state = atoi(argv[4]);
			print_errors(programs[i].run, atoi(argv[3]), pinned);
			return 0;
		}
	}
	errx(2, "no program is named '%s'", argv[2]);
}
