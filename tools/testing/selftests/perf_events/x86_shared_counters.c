// SPDX-License-Identifier: GPL-2.0-only
/*
 * Equal counting events use one counter. More of them than there are counters run
 * all the time, and nothing that is done to one of them shows in another's count.
 */

#include <x86intrin.h>

#include "x86_pmu.h"

#define ROUNDS		1000000
/* The branches that the test's own code may add to a loop. */
#define SLACK		20000
#define MOST_EVENTS	(MOST_COUNTERS + 4)
/* Enough for many rotations */
#define MS		200

FIXTURE(equal_events) {
	long watchdog;
	int counters;
	int nr, fds[MOST_EVENTS];
};

static int open_or_fail(struct __test_metadata *_metadata, struct perf_event_attr attr,
			pid_t pid, int leader)
{
	int fd = open_event(&attr, pid, pid < 0 ? 0 : -1, leader);

	ASSERT_GE(fd, 0);
	return fd;
}

/* Four more than there are counters, for this task or with @pid -1 for its CPU. */
static void open_all(struct __test_metadata *_metadata, struct _test_data_equal_events *self,
		     struct perf_event_attr attr, pid_t pid)
{
	for (self->nr = 0; self->nr < self->counters + 4; self->nr++)
		self->fds[self->nr] = open_or_fail(_metadata, attr, pid, -1);
}

static void expect_loops(struct __test_metadata *_metadata, int fd, int loops)
{
	uint64_t count = read_event(fd).count;

	EXPECT_GE(count, loops * ROUNDS);
	EXPECT_LE(count, loops * ROUNDS + SLACK);
}

/* The share of the next MS milliseconds in which an event runs */
static int percent_running(int fd)
{
	struct reading before = read_event(fd), after;

	spin_for_ms(MS);
	after = read_event(fd);
	return 100 * (after.running - before.running) / (after.enabled - before.enabled);
}

/* A group that needs every general counter for itself, since it samples. */
static int open_full_group(struct __test_metadata *_metadata, int counters, pid_t pid)
{
	struct perf_event_attr attr = branches();
	int leader;

	attr.sample_period = 1ULL << 40;
	leader = open_or_fail(_metadata, attr, pid, -1);
	while (--counters)
		open_or_fail(_metadata, attr, pid, leader);
	return leader;
}

FIXTURE_SETUP(equal_events)
{
	self->watchdog = -1;
	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_TRUE(pin_to_cpu(0));
	self->watchdog = stop_watchdog(_metadata);
	self->counters = count_general_counters();
	if (self->counters < 2)
		SKIP(return, "needs two general counters");
}

FIXTURE_TEARDOWN(equal_events)
{
	restore_watchdog(self->watchdog);
}

TEST_F(equal_events, all_count_all_the_time)
{
	open_all(_metadata, self, branches(), 0);
	for (int i = 0; i < 10; i++) {
		counted_loop(ROUNDS);
		usleep(1000);
	}

	for (int i = 0; i < self->nr; i++) {
		EXPECT_TRUE(always_ran(self->fds[i]));
		expect_loops(_metadata, self->fds[i], 10);
	}
}

TEST_F(equal_events, a_task_counts_under_monitors_that_fill_the_pmu)
{
	int fd;

	open_all(_metadata, self, branches(), -1);
	counted_loop(ROUNDS);
	fd = open_or_fail(_metadata, branches(), 0, -1);
	counted_loop(ROUNDS);

	EXPECT_TRUE(always_ran(fd));
	expect_loops(_metadata, fd, 1);
	for (int i = 0; i < self->nr; i++) {
		EXPECT_TRUE(always_ran(self->fds[i]));
		EXPECT_GE(read_event(self->fds[i]).count, 2 * ROUNDS);
	}
}

/* Each in turn is the first, and so has the counter. */
TEST_F(equal_events, closing_one_leaves_the_others_counting)
{
	open_all(_metadata, self, branches(), 0);
	for (int i = 0; i < self->nr; i++) {
		counted_loop(ROUNDS);
		expect_loops(_metadata, self->fds[i], i + 1);
		close(self->fds[i]);
	}
}

TEST_F(equal_events, resetting_or_disabling_one_affects_no_other)
{
	open_all(_metadata, self, branches(), 0);
	counted_loop(ROUNDS);
	ASSERT_EQ(ioctl(self->fds[0], PERF_EVENT_IOC_RESET, 0), 0);
	ASSERT_EQ(ioctl(self->fds[1], PERF_EVENT_IOC_RESET, 0), 0);
	ASSERT_EQ(ioctl(self->fds[2], PERF_EVENT_IOC_DISABLE, 0), 0);
	counted_loop(ROUNDS);

	for (int i = 0; i < self->nr; i++)
		expect_loops(_metadata, self->fds[i], i < 3 ? 1 : 2);
}

TEST_F(equal_events, mapping_one_gives_it_a_counter_of_its_own)
{
	struct perf_event_mmap_page *page;
	uint64_t before;
	int fds[3];

	/* There have to be counters for all, or the mapped one takes turns. */
	self->nr = self->counters < 3 ? 2 : 3;
	for (int i = 0; i < self->nr; i++)
		fds[i] = open_or_fail(_metadata, branches(), 0, -1);
	counted_loop(ROUNDS);

	page = map_event(fds[1], 0);
	ASSERT_NE(page, NULL);
	if (!page->cap_user_rdpmc)
		SKIP(return, "needs RDPMC");
	ASSERT_GE(counter_of(page), 0);
	before = __rdpmc(counter_of(page));
	counted_loop(ROUNDS);
	EXPECT_GE((uint32_t)(__rdpmc(counter_of(page)) - before), ROUNDS);

	for (int i = 0; i < self->nr; i++)
		expect_loops(_metadata, fds[i], 2);
}

/* An event that only counts starts its counter with its low 31 bits near 0. */
TEST_F(equal_events, a_task_does_not_inherit_a_monitors_count)
{
	int monitor = open_or_fail(_metadata, branches(), -1, -1), fd;
	struct perf_event_mmap_page *page;

	counted_loop(ROUNDS);
	fd = open_or_fail(_metadata, branches(), 0, -1);
	close(monitor);

	page = map_event(fd, 0);
	ASSERT_NE(page, NULL);
	if (!page->cap_user_rdpmc)
		SKIP(return, "needs RDPMC");
	ASSERT_GE(counter_of(page), 0);
	EXPECT_LT(__rdpmc(counter_of(page)) & 0x7fffffff, SLACK);
}

TEST_F(equal_events, those_that_sample_take_turns)
{
	struct perf_event_attr attr = branches();

	attr.sample_period = 1ULL << 40;
	open_all(_metadata, self, attr, 0);
	EXPECT_LT(percent_running(self->fds[0]), 90);
}

TEST_F(equal_events, a_shared_counter_is_vacated_for_a_group_that_needs_it)
{
	open_all(_metadata, self, branches(), 0);
	EXPECT_GT(percent_running(open_full_group(_metadata, self->counters, 0)), 0);
}

/* Without sharing, only one of the CPU's groups fits at a time, which leaves the task a counter. */
TEST_F(equal_events, the_cpus_groups_do_not_take_what_is_left_for_a_task)
{
	struct perf_event_attr attr = branches();

	if (self->counters < 3)
		SKIP(return, "needs three general counters");

	for (int group = 0; group < 2; group++) {
		int leader = -1;

		for (int i = 0; i < self->counters - 1; i++) {
			int fd;

			/* Each group has two kinds of event, which the other has not. */
			attr.exclude_guest = group;
			attr.exclude_kernel = i % 2;
			fd = open_or_fail(_metadata, attr, -1, leader);
			leader = i ? leader : fd;
		}
	}
	EXPECT_EQ(percent_running(open_full_group(_metadata, 1, 0)), 100);
}

TEST_HARNESS_MAIN
