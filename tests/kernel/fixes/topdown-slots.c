// SPDX-License-Identifier: GPL-2.0
/*
 * topdown-slots SUBJECT PMU VCPU CASE: print the slots that the leader of a Topdown group counts
 * for the same work in each case. Other tasks are kept off, as a context switch changes
 * what the defects do.
 */
#include <sys/prctl.h>

#include "model-perf.h"

#define SLOTS		0x0400
#define RETIRING	0x8000
#define BAD_SPECULATION	0x8100

/* Each sleep takes the group off the PMU and puts it back. */
static void half_the_work(void)
{
	for (int i = 0; i < 2; i++) {
		straight_loop(10000, NULL);
		usleep(1000);
	}
}

/* PERF_TYPE_RAW is the P-cores' PMU. */
static int try_metric(uint64_t code, int slots)
{
	struct perf_event_attr attr = user_event(code);

	attr.type = PERF_TYPE_RAW;
	attr.disabled = 0;
	return try_event(attr, 0, -1, slots);
}

static void add_metric(uint64_t code, int slots)
{
	if (try_metric(code, slots) < 0)
		err(1, "cannot open r%lx", code);
}

static void start(int slots)
{
	ioctl(slots, PERF_EVENT_IOC_ENABLE, 0);
	half_the_work();
}

static void whole_group(int slots)
{
	add_metric(RETIRING, slots);
	start(slots);
}

static void join_running(int slots)
{
	start(slots);
	add_metric(RETIRING, slots);
}

static void join_stopped(int slots)
{
	start(slots);
	ioctl(slots, PERF_EVENT_IOC_DISABLE, 0);
	add_metric(RETIRING, slots);
	ioctl(slots, PERF_EVENT_IOC_ENABLE, 0);
}

static void second_metric(int slots)
{
	whole_group(slots);
	add_metric(BAD_SPECULATION, slots);
}

static void refused_metric(int slots)
{
	start(slots);
	if (try_metric(RETIRING, slots) >= 0)
		errx(1, "an E-core's group takes a P-core's metric");
}

/* One system call starts the group and then pushes it off, so it leaves with no slots counted. */
static void displaced(int slots)
{
	struct perf_event_attr attr = user_event(SLOTS);
	int other;

	add_metric(RETIRING, slots);
	attr.pinned = 1;
	other = open_event(attr, -1);
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
	close(other);
	usleep(1000);
	half_the_work();
}

static const struct {
	const char *name;
	void (*first_half)(int slots);
} cases[] = {
	{ "whole-group", whole_group },
	{ "join-running", join_running },
	{ "join-stopped", join_stopped },
	{ "second-metric", second_metric },
	{ "displaced", displaced },
	{ "refused-metric", refused_metric },
};

int main(int argc, char **argv)
{
	const char *wanted = *take_core(argc, argv, 1);

	keep_other_tasks_off();
	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t count;
		int slots;

		if (strcmp(cases[i].name, wanted))
			continue;
		slots = open_event(user_event(SLOTS), -1);
		cases[i].first_half(slots);
		half_the_work();
		if (read(slots, &count, sizeof(count)) != sizeof(count))
			err(1, "cannot read");
		printf("%lu\n", count);
	}
	return 0;
}
