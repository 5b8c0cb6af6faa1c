/* SPDX-License-Identifier: GPL-2.0-only */
/* The fixture of the tests of INST_RETIRED.PREC_DIST. */
#ifndef SELFTESTS_X86_PREC_DIST_H
#define SELFTESTS_X86_PREC_DIST_H

#include "x86_pmu.h"

#define PREC_DIST	0x01c0
#define PERIOD		100003
#define SAMPLES		20

static inline bool cpu_is_ivy_bridge(void)
{
	return cpu_is_intel() && cpu_family() == 6 && (cpu_model() == 0x3a || cpu_model() == 0x3e);
}

FIXTURE(prec_dist) {
	struct perf_event_attr attr;
	int cpu;
	/* The rule holds on Sandy Bridge. Ivy Bridge is the control. */
	bool alone;
};

FIXTURE_SETUP(prec_dist)
{
	int fd;

	self->alone = cpu_is_sandy_bridge();
	if (!self->alone && !cpu_is_ivy_bridge())
		SKIP(return, "neither Sandy Bridge nor Ivy Bridge");
	if (!can_open(event_attr(PERF_TYPE_RAW, PREC_DIST)))
		SKIP(return, "no PMU, or no permission");
	if (may_be_throttled(SAMPLES))
		SKIP(return, RATE_TOO_LOW);

	self->cpu = sched_getcpu();
	ASSERT_TRUE(pin_to_cpu(self->cpu));

	self->attr = event_attr(PERF_TYPE_RAW, PREC_DIST);
	self->attr.sample_period = PERIOD;
	self->attr.wakeup_events = 1;
	self->attr.precise_ip = 1;
	self->attr.exclusive = 1;

	fd = open_event(&self->attr, 0, -1, -1);
	if (fd == -EOPNOTSUPP)
		SKIP(return, "PEBS is not available");
	if (fd == -EACCES)
		SKIP(return, "needs privilege with hyperthreading");
	ASSERT_GE(fd, 0);
	close(fd);
}

FIXTURE_TEARDOWN(prec_dist)
{
}

#endif /* SELFTESTS_X86_PREC_DIST_H */
