// SPDX-License-Identifier: GPL-2.0
/*
 * sched-cost CASE EVENT...: what these raw events cost the kernel, on CPU 0 of a guest. It prints
 * the instructions that they add, and the writes and reads of PMU registers, per occurrence of:
 *
 *   switch     a switch between a task with the events and one with none
 *   rdpmc      the same, with the events mapped so that the task can use RDPMC
 *   both       a switch between two tasks that have each opened the events
 *   inherited  a switch between two tasks that have inherited them
 *   rotation   a run of the multiplexing timer, over events that share no counter
 *   watched    a switch under whatever other programs count, with no EVENT. The instructions are
 *              all of them. The other task is in the cgroup "partner", if there is one.
 *
 * An EVENT that ends in "p" is precise. With --mark ahead of a CASE that is a switch, it prints
 * nothing, and tells a hypervisor where each round trip begins and ends.
 */
#include <cpuid.h>
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

#include "meters.h"
#include "open-event.h"
#include "rotation.h"

/* Leaves of CPUID that have no meaning. The subleaf tells one run from the next. */
#define MARK_BEGIN	0x4ffffff0
#define MARK_END	0x4ffffff1

#define PARTNER_CGROUP	"/sys/fs/cgroup/partner/cgroup.procs"

#define SAMPLES		15
#define ROTATIONS	260

static const char *occasion;
static char **events;
static int interval_in_ms, there[2], back[2];
static struct meter current_meter;

static bool measuring(const char *name)
{
	return !strcmp(occasion, name);
}

static void open_events(void)
{
	for (char **text = events; *text; text++) {
		char *rest;
		struct perf_event_attr attr = {
			.type		= PERF_TYPE_RAW,
			.config		= strtoull(*text, &rest, 16),
			.inherit	= measuring("inherited"),
			/* A rotation before the last is open would change their order. */
			.disabled	= 1,
		};
		int fd;

		if (*rest == 'p') {
			attr.precise_ip = 1;
			attr.sample_period = INT32_MAX;
		}
		fd = open_event(measuring("rotation") ? unshared(attr) : attr, -1);
		if (measuring("rdpmc") &&
		    mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
			err(1, "mmap");
	}
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
}

static int ascending(const void *a, const void *b)
{
	return *(const int64_t *)a - *(const int64_t *)b;
}

static int64_t now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void start_partner(bool with_events)
{
	char byte;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	if (fork())
		return;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (measuring("watched") && !access(PARTNER_CGROUP, F_OK))
		write_file(PARTNER_CGROUP, "0");
	if (with_events)
		open_events();
	while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		;
	_exit(1);
}

/* Pass a byte to the partner and back. */
static void round_trip(void)
{
	char byte = 0;

	if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
		err(1, "pipe");
}

static void mark_round_trips(void)
{
	unsigned int run = getpid(), eax, ebx, ecx, edx;

	for (int i = 0; i < SAMPLES; i++) {
		__cpuid_count(MARK_BEGIN, run, eax, ebx, ecx, edx);
		round_trip();
		__cpuid_count(MARK_END, run, eax, ebx, ecx, edx);
	}
}

/* A sample that has a timer tick in it is not used. */
static double per_switch(void)
{
	int64_t samples[SAMPLES];

	for (int i = 0; i < SAMPLES;) {
		int64_t tick = now(CLOCK_MONOTONIC_COARSE), before = read_meter(current_meter);

		round_trip();
		samples[i] = read_meter(current_meter) - before;
		i += now(CLOCK_MONOTONIC_COARSE) == tick;
	}
	qsort(samples, SAMPLES, sizeof(*samples), ascending);
	return samples[SAMPLES / 2] / 2.0;
}

static void spin_for_ms(int ms)
{
	for (int64_t end = now(CLOCK_MONOTONIC) + ms * 1000000L; now(CLOCK_MONOTONIC) < end;)
		straight_loop(200, NULL);
}

static double per_rotation(void)
{
	int64_t before;

	spin_for_ms(20 * interval_in_ms);
	before = read_meter(current_meter);
	spin_for_ms(ROTATIONS * interval_in_ms);
	return (double)(read_meter(current_meter) - before) / ROTATIONS;
}

static double cost(void)
{
	return measuring("rotation") ? per_rotation() : per_switch();
}

static double count_tracepoint(const char *name, const char *filter)
{
	double result;

	current_meter = open_msr_tracepoint(name, filter);
	result = cost();
	close(current_meter.fd);
	return result;
}

int main(int argc, char **argv)
{
	bool mark = argc > 1 && !strcmp(argv[1], "--mark");
	double without, reads;

	if (argc < 2)
		errx(2, "usage: sched-cost [--mark] CASE EVENT...");
	occasion = argv[1 + mark];
	events = argv + 2 + mark;

	/* An emulated instruction takes 8 ns, and a rotation must not outlast the interval. */
	interval_in_ms = 1 + argc / 300;
	rotate_every(interval_in_ms);

	pin(0);
	/* What the fair class spends on a switch varies by hundreds of instructions. */
	keep_other_tasks_off();

	current_meter = open_odometer();
	start_partner(false);
	without = mark || measuring("watched") ? 0 : cost();

	/* A child would inherit the right to use RDPMC too, so only these get a new partner. */
	open_events();
	if (measuring("both") || measuring("inherited"))
		start_partner(measuring("both"));
	if (mark) {
		mark_round_trips();
		return 0;
	}
	printf("%.0f ", cost() - without);
	printf("%.1f ", count_tracepoint("write_msr", PMU_MSRS));
	reads = count_tracepoint("read_msr", PMU_MSRS);
	printf("%.1f\n", reads + count_tracepoint("rdpmc", NULL));
	return 0;
}
