// SPDX-License-Identifier: GPL-2.0-only
/* With attr.time_on_pmu, time on the other core type does not look like multiplexing. */

#include "x86_pmu.h"

FIXTURE(hybrid) {
	long p_core, e_core;
	/* An event of the P-cores */
	struct perf_event_attr attr;
};

FIXTURE_SETUP(hybrid)
{
	self->p_core = read_number(PMU_DEVICES "/cpu_core/cpus");
	self->e_core = read_number(PMU_DEVICES "/cpu_atom/cpus");
	if (self->p_core < 0 || self->e_core < 0)
		SKIP(return, "needs a hybrid CPU");

	self->attr = event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	ASSERT_TRUE(pin_to_cpu(self->e_core));
}

FIXTURE_TEARDOWN(hybrid)
{
}

/* Neither event waits for a counter. Only the one without the flag looks as if it had. */
TEST_F(hybrid, other_core_type_is_not_multiplexing)
{
	int plain = open_event(&self->attr, 0, -1, -1), flagged;
	uint64_t enabled;

	self->attr.time_on_pmu = 1;
	flagged = open_event(&self->attr, 0, -1, -1);
	ASSERT_GE(flagged, 0);
	spin_for_ms(20);
	EXPECT_EQ(read_event(flagged).enabled, 0);

	ASSERT_TRUE(pin_to_cpu(self->p_core));
	spin_for_ms(20);
	EXPECT_TRUE(always_ran(flagged));

	ASSERT_TRUE(pin_to_cpu(self->e_core));
	enabled = read_event(flagged).enabled;
	spin_for_ms(20);
	EXPECT_EQ(read_event(flagged).enabled, enabled);
	EXPECT_TRUE(always_ran(flagged));
	EXPECT_FALSE(always_ran(plain));
}

/* The task has events already, and nothing in the open or the enabling schedules the new one. */
TEST_F(hybrid, event_of_one_cpu_is_enabled_from_the_other_type)
{
	struct perf_event_attr dummy = event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	int flagged;

	ASSERT_GE(open_event(&dummy, 0, -1, -1), 0);
	self->attr.time_on_pmu = 1;
	self->attr.disabled = 1;
	flagged = open_event(&self->attr, 0, self->p_core, -1);
	ASSERT_GE(flagged, 0);

	ASSERT_EQ(ioctl(flagged, PERF_EVENT_IOC_ENABLE, 0), 0);
	counted_loop(100000);
	EXPECT_EQ(read_event(flagged).enabled, 0);

	ASSERT_TRUE(pin_to_cpu(self->p_core));
	counted_loop(100000);
	EXPECT_TRUE(always_ran(flagged));
}

TEST_HARNESS_MAIN
