// SPDX-License-Identifier: GPL-2.0-only
/* The share of the time that groups get when they do not all fit. */

#include <sys/param.h>
#include <sys/prctl.h>

#include "x86_pmu.h"

#define ROTATIONS	150
/* In percent. The first and last turns are cut short. */
#define SLACK		3

FIXTURE(pmu) {
	long watchdog;
	int counters;
};

/* Returns the leader, which has the flags of @attr. The group is the task's if @cpu is -1. */
static int open_group(struct __test_metadata *_metadata, struct perf_event_attr attr, int size,
		      int cpu)
{
	struct perf_event_attr member = branches();
	pid_t pid = cpu < 0 ? 0 : -1;
	int leader;

	attr.disabled = 1;
	leader = open_event(&attr, pid, cpu, -1);
	ASSERT_GE(leader, 0);
	while (--size)
		ASSERT_GE(open_event(&member, pid, cpu, leader), 0);
	return leader;
}

static void run(void)
{
	prctl(PR_TASK_PERF_EVENTS_ENABLE);
	spin_for_ms(ROTATIONS * tick_in_us() / 1000);
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
}

static int share(int fd)
{
	struct reading reading = read_event(fd);

	return reading.enabled ? 100 * reading.running / reading.enabled : 0;
}

FIXTURE_SETUP(pmu)
{
	self->watchdog = -1;
	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_TRUE(pin_to_cpu(0));
	self->watchdog = stop_watchdog(_metadata);
	self->counters = count_general_counters();
	if (self->counters < 4)
		SKIP(return, "needs four general counters");
}

FIXTURE_TEARDOWN(pmu)
{
	restore_watchdog(self->watchdog);
}

/* Each large group leaves one counter, and the small one must get that every time. */
TEST_F(pmu, small_group_passes_large_ones)
{
	int large[3], small;

	for (int i = 0; i < ARRAY_SIZE(large); i++)
		large[i] = open_group(_metadata, branches(), self->counters - 1, -1);
	small = open_group(_metadata, branches(), 1, -1);
	run();

	EXPECT_GE(share(small), 100 - SLACK);
	for (int i = 0; i < ARRAY_SIZE(large); i++)
		EXPECT_GE(share(large[i]), 33 - SLACK);
}

/* It must not matter whether an event stands just before a large group or just after. */
TEST_F(pmu, equal_groups_get_equal_time)
{
	int small[MOST_COUNTERS + 2], n = self->counters + 2, least = 100, most = 0;

	open_group(_metadata, branches(), self->counters - 1, -1);
	for (int i = 0; i < n; i++)
		small[i] = open_group(_metadata, branches(), 1, -1);
	run();

	for (int i = 0; i < n; i++) {
		least = MIN(least, share(small[i]));
		most = MAX(most, share(small[i]));
	}
	EXPECT_LE(most - least, SLACK);
}

/* A list that rotates one step at a time has the large group first or second in 2 of n + 1. */
TEST_F(pmu, large_group_is_not_crowded_out)
{
	int large = open_group(_metadata, branches(), self->counters - 1, -1);
	int n = self->counters + 2;

	for (int i = 0; i < n; i++)
		open_group(_metadata, branches(), 1, -1);
	run();

	EXPECT_GE(share(large), 200 / (n + 1) - SLACK);
}

TEST_F(pmu, exclusive_group_is_not_crowded_out)
{
	struct perf_event_attr attr = branches();
	int exclusive, small = -1;

	attr.exclusive = 1;
	exclusive = open_group(_metadata, attr, 1, -1);
	for (int i = 0; i < 4; i++)
		small = open_group(_metadata, branches(), 1, -1);
	run();

	EXPECT_GE(share(exclusive), 20 - SLACK);
	EXPECT_LE(share(exclusive) + share(small), 100 + SLACK);
}

/*
 * In their own turns, the CPU's groups leave a counter half of the time. The task
 * must get that, though the CPU's small group could use it out of turn.
 */
TEST_F(pmu, task_keeps_what_the_cpu_leaves)
{
	int of_cpu, of_task;

	for (int i = 0; i < 3; i++)
		open_group(_metadata, branches(), self->counters - 1, 0);
	of_cpu = open_group(_metadata, branches(), 1, 0);
	of_task = open_group(_metadata, branches(), 1, -1);
	run();

	EXPECT_GE(share(of_task), 50 - SLACK);
	EXPECT_GE(share(of_cpu), 50 - SLACK);
}

/* What the task does not need of that goes back to the CPU's groups. */
TEST_F(pmu, cpu_gets_what_the_task_leaves)
{
	int of_cpu, of_task;

	for (int i = 0; i < 3; i++)
		open_group(_metadata, branches(), self->counters - 1, 0);
	of_cpu = open_group(_metadata, branches(), 1, 0);
	of_task = open_group(_metadata, branches(), self->counters, -1);
	run();

	EXPECT_EQ(share(of_task), 0);
	EXPECT_GE(share(of_cpu), 100 - SLACK);
}

/* A pinned group that does not fit goes to the error state. It must not take others along. */
TEST_F(pmu, each_pinned_group_is_tried)
{
	struct perf_event_attr attr = branches();
	int first, misfit, last;

	attr.pinned = 1;
	first = open_group(_metadata, attr, self->counters - 1, -1);
	misfit = open_group(_metadata, attr, 2, -1);
	last = open_group(_metadata, attr, 1, -1);

	/* Each of these tries the groups again, in the order that they were opened in. */
	ioctl(first, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(last, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(misfit, PERF_EVENT_IOC_ENABLE, 0);
	counted_loop(100000);

	EXPECT_TRUE(always_ran(first));
	EXPECT_FALSE(always_ran(misfit));
	EXPECT_TRUE(always_ran(last));
}

/* Neither event waits for a counter. Only the one without the flag looks as if it had. */
TEST(other_core_type_is_not_multiplexing)
{
	long p_core = read_number(PMU_DEVICES "/cpu_core/cpus");
	long e_core = read_number(PMU_DEVICES "/cpu_atom/cpus");
	struct perf_event_attr attr = branches();
	int plain, flagged;
	uint64_t enabled;

	if (p_core < 0 || e_core < 0)
		SKIP(return, "needs a hybrid CPU");

	/* The events are the P-cores', and begin on an E-core. */
	ASSERT_TRUE(pin_to_cpu(e_core));
	plain = open_event(&attr, 0, -1, -1);
	attr.time_on_pmu = 1;
	flagged = open_event(&attr, 0, -1, -1);
	ASSERT_GE(flagged, 0);
	spin_for_ms(20);
	EXPECT_EQ(read_event(flagged).enabled, 0);

	ASSERT_TRUE(pin_to_cpu(p_core));
	spin_for_ms(20);
	EXPECT_TRUE(always_ran(flagged));

	ASSERT_TRUE(pin_to_cpu(e_core));
	enabled = read_event(flagged).enabled;
	spin_for_ms(20);
	EXPECT_EQ(read_event(flagged).enabled, enabled);
	EXPECT_TRUE(always_ran(flagged));
	EXPECT_FALSE(always_ran(plain));
}

TEST_HARNESS_MAIN
