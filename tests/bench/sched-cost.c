// SPDX-License-Identifier: GPL-2.0
/*
 * sched-cost EVENT...: what the kernel spends on these raw events, on CPU 0 of a guest.
 * Prints its instructions and its PMU MSR writes per context switch, with the first
 * FEW events open, and then per multiplex rotation, with all of them. An EVENT that ends
 * in "p" is precise.
 */
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "open-event.h"

/* The model's count of kernel instructions, which goes on while the PMU is disabled. */
#define MSR_KERNEL_INSTRUCTIONS	0x40000f00

#define FEW		4
#define MAX_EVENTS	32
#define SAMPLES		15

/* Counters, their controls and the global registers: Intel's old and new, then AMD's. */
#define PMU_MSRS	"(msr >= 0xc1 && msr <= 0xc8) || (msr >= 0x186 && msr <= 0x18f) || " \
			"(msr >= 0x309 && msr <= 0x3f7) || (msr >= 0x4c1 && msr <= 0x4c8) || " \
			"(msr >= 0x1900 && msr <= 0x19ff) || " \
			"(msr >= 0xc0010200 && msr <= 0xc001020b)"

static volatile struct perf_event_mmap_page *pages[MAX_EVENTS];
static int fds[MAX_EVENTS], nr_events;
static int meter_fd;
static off_t meter_offset;

static int open_measured(const char *text, bool disabled)
{
	char *rest;
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_RAW,
		.config		= strtoull(text, &rest, 16),
		.disabled	= disabled,
	};

	if (*rest == 'p') {
		attr.precise_ip = 1;
		attr.sample_period = INT32_MAX;
	}
	return open_event(attr, -1);
}

static void meter_instructions(void)
{
	meter_fd = open("/dev/cpu/0/msr", O_RDONLY);
	meter_offset = MSR_KERNEL_INSTRUCTIONS;
}

static void meter_msr_writes(void)
{
	FILE *file = fopen("/sys/kernel/tracing/events/msr/write_msr/id", "r");
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT };

	if (!file || fscanf(file, "%llu", &attr.config) != 1)
		err(1, "the msr:write_msr tracepoint");
	fclose(file);

	meter_fd = open_event_on(attr, -1, 0, -1);
	meter_offset = 0;
	if (ioctl(meter_fd, PERF_EVENT_IOC_SET_FILTER, PMU_MSRS))
		err(1, "the filter");
}

static int64_t meter(void)
{
	int64_t value;
	ssize_t size = meter_offset ? pread(meter_fd, &value, sizeof(value), meter_offset) :
				      read(meter_fd, &value, sizeof(value));

	if (size != sizeof(value))
		err(1, "read");
	return value;
}

static int ascending(const void *a, const void *b)
{
	return *(const int64_t *)a - *(const int64_t *)b;
}

static double median(int64_t *samples)
{
	qsort(samples, SAMPLES, sizeof(*samples), ascending);
	return samples[SAMPLES / 2];
}

/* Changes with every timer tick. A sample that takes one in is not used. */
static long tick(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return now.tv_nsec;
}

static double cost_of_metering(void)
{
	int64_t samples[SAMPLES];

	for (int i = 0; i < SAMPLES;) {
		long start = tick();
		int64_t before = meter();

		samples[i] = meter() - before;
		i += tick() == start;
	}
	return median(samples);
}

/* Pass a byte to a task that has no events, and back: one switch out and one in. */
static double per_switch(void)
{
	int64_t samples[SAMPLES];
	int there[2], back[2];
	pid_t partner;
	char byte = 0;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	partner = fork();
	if (!partner) {
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		_exit(1);
	}

	for (int i = 0; i < SAMPLES;) {
		long start = tick();
		int64_t before = meter();

		if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
			err(1, "pipe");
		samples[i] = meter() - before;
		i += tick() == start;
	}
	kill(partner, SIGKILL);
	waitpid(partner, NULL, 0);
	return (median(samples) - cost_of_metering()) / 2;
}

/* Changes with every rotation. */
static unsigned int generation(void)
{
	unsigned int sum = 0;

	for (int i = 0; i < nr_events; i++)
		sum += pages[i]->lock;
	return sum;
}

/* Numbers the sets of running events that the rotation comes to. -1 if it has moved on. */
static int position(unsigned int as_of)
{
	static uint32_t seen[MAX_EVENTS];
	uint32_t running = 0;

	for (int i = 0; i < nr_events; i++)
		running |= (uint32_t)!!pages[i]->index << i;
	if (generation() != as_of)
		return -1;

	for (int i = 0; i < nr_events; i++) {
		if (!seen[i])
			seen[i] = running;
		if (seen[i] == running)
			return i;
	}
	return -1;
}

/*
 * Look through short windows, and keep those that a rotation fell well inside.
 * Its cost depends on which events it brings in, so each position counts once.
 */
static double per_rotation(void)
{
	int64_t samples[MAX_EVENTS][SAMPLES];
	int taken[MAX_EVENTS] = {};
	double sum = 0;

	for (int missing = nr_events * SAMPLES; missing;) {
		unsigned int first = generation(), last = first;
		long start = tick();
		int64_t cost = -meter();
		int at;

		if (generation() != first)
			continue;
		for (int spins = 0; spins < 500 && last == first; spins++)
			last = generation();
		last = generation();
		cost += meter();
		if (last == first || tick() != start)
			continue;

		at = position(last);
		if (at >= 0 && taken[at] < SAMPLES) {
			samples[at][taken[at]++] = cost;
			missing--;
		}
	}

	for (int at = 0; at < nr_events; at++)
		sum += median(samples[at]);
	return sum / nr_events - cost_of_metering();
}

static void measure(double (*unit)(void))
{
	meter_instructions();
	printf("%.0f ", unit());
	close(meter_fd);

	meter_msr_writes();
	printf("%.1f\n", unit());
	close(meter_fd);
}

int main(int argc, char **argv)
{
	const struct sched_param lowest = { .sched_priority = 1 };

	if (argc - 1 <= FEW || argc - 1 > MAX_EVENTS)
		errx(2, "name %d to %d events", FEW + 1, MAX_EVENTS);

	/* What the fair class spends on a switch varies by hundreds of instructions. */
	if (sched_setscheduler(0, SCHED_FIFO, &lowest))
		err(1, "SCHED_FIFO");

	for (; nr_events < argc - 1; nr_events++) {
		if (nr_events == FEW)
			measure(per_switch);
		/* A rotation before the last is open would change their order in the list. */
		fds[nr_events] = open_measured(argv[nr_events + 1], nr_events >= FEW);
	}

	for (int i = 0; i < nr_events; i++) {
		pages[i] = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fds[i], 0);
		if (pages[i] == MAP_FAILED)
			err(1, "mmap");
	}
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
	measure(per_rotation);
	return 0;
}
