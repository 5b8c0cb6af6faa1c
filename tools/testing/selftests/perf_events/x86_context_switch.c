// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two tasks that take turns on one CPU with the same events. The driver writes few
 * registers then, and neither task's counts may show in the other's.
 */

#include <x86intrin.h>

#include "x86_pmu.h"

#define TURNS		50
#define OWN_ROUNDS	1000
#define OTHER_ROUNDS	1000000
/* The branches that one turn's system calls may add. */
#define SLACK		100
#define PERIOD		4999

/* An event that only counts starts its counter with these bits at 1. */
#define LOW_BITS	0x7fffffff

FIXTURE(two_tasks) {
	long watchdog;
	int counters;
	int there[2], back[2];
};

/* The other task fills every general counter, and counts far more than this one. */
static void other_task(struct _test_data_two_tasks *self)
{
	struct perf_event_attr attr = branches();
	char byte;

	close(self->there[1]);

	/* With a period, each of the equal events needs a counter of its own. */
	attr.sample_period = 1ULL << 40;
	for (int i = 0; i < self->counters; i++)
		open_event(&attr, 0, -1, -1);

	while (read(self->there[0], &byte, 1) == 1) {
		counted_loop(OTHER_ROUNDS);
		if (write(self->back[1], &byte, 1) != 1)
			break;
	}
	_exit(0);
}

static bool take_turns(struct _test_data_two_tasks *self)
{
	char byte = 0;

	for (int i = 0; i < TURNS; i++) {
		counted_loop(OWN_ROUNDS);
		if (write(self->there[1], &byte, 1) != 1 || read(self->back[0], &byte, 1) != 1)
			return false;
	}
	return true;
}

static int open_branches(struct __test_metadata *_metadata, uint64_t period)
{
	struct perf_event_attr attr = branches();
	int fd;

	attr.sample_period = period;
	fd = open_event(&attr, 0, -1, -1);
	ASSERT_GE(fd, 0);
	return fd;
}

static void expect_no_foreign_count(struct __test_metadata *_metadata, int counters)
{
	for (int i = 0; i < counters; i++) {
		EXPECT_LT(__rdpmc(i) & LOW_BITS, OTHER_ROUNDS)
			TH_LOG("on counter %d", i);
	}
}

FIXTURE_SETUP(two_tasks)
{
	self->watchdog = -1;
	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_TRUE(pin_to_cpu(0));
	self->watchdog = stop_watchdog(_metadata);
	self->counters = count_general_counters();
	if (!self->counters)
		SKIP(return, "needs a general counter");

	ASSERT_EQ(pipe(self->there), 0);
	ASSERT_EQ(pipe(self->back), 0);
	if (!fork())
		other_task(self);
}

FIXTURE_TEARDOWN(two_tasks)
{
	restore_watchdog(self->watchdog);
}

TEST_F(two_tasks, counts_stay_apart)
{
	int fd = open_branches(_metadata, 0);
	uint64_t count;

	ASSERT_TRUE(take_turns(self));
	count = read_event(fd).count;
	EXPECT_GE(count, TURNS * OWN_ROUNDS);
	EXPECT_LE(count, TURNS * (OWN_ROUNDS + SLACK));
}

/* A period spans several turns, so what is left of it has to outlast the other task's. */
TEST_F(two_tasks, periods_stay_exact)
{
	int fd = open_branches(_metadata, PERIOD);
	struct perf_event_mmap_page *page = map_event(fd, 1);

	ASSERT_NE(page, NULL);
	ASSERT_TRUE(take_turns(self));
	ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	EXPECT_EQ(drain_samples(page), read_event(fd).count / PERIOD);
}

TEST_F(two_tasks, rdpmc_shows_no_foreign_count)
{
	struct perf_event_mmap_page *page = map_event(open_branches(_metadata, 0), 0);

	ASSERT_NE(page, NULL);
	if (!page->cap_user_rdpmc)
		SKIP(return, "RDPMC is not allowed");

	ASSERT_TRUE(take_turns(self));
	expect_no_foreign_count(_metadata, self->counters);
}

/* The other task's counts are still in the idle counters when RDPMC becomes allowed. */
TEST_F(two_tasks, rdpmc_shows_no_foreign_count_from_before)
{
	struct perf_event_mmap_page *page;
	int fd = open_branches(_metadata, 0);

	ASSERT_TRUE(take_turns(self));
	page = map_event(fd, 0);
	ASSERT_NE(page, NULL);
	if (!page->cap_user_rdpmc)
		SKIP(return, "RDPMC is not allowed");

	EXPECT_GE(counter_of(page), 0);
	expect_no_foreign_count(_metadata, self->counters);
	EXPECT_LE(read_event(fd).count, TURNS * (OWN_ROUNDS + SLACK));
}

TEST_HARNESS_MAIN
