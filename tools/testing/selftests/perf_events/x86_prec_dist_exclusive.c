// SPDX-License-Identifier: GPL-2.0-only
/* On Sandy Bridge, PREC_DIST with PEBS has to ask for the PMU to itself. */
#define _GNU_SOURCE
#include <sys/wait.h>

#include "x86_prec_dist.h"

static int open_leader(bool exclusive, bool inherit)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);

	attr.exclusive = exclusive;
	attr.inherit = inherit;
	return open_event(&attr, 0, -1, -1);
}

TEST_F(prec_dist, needs_the_exclusive_bit)
{
	int fd;

	self->attr.exclusive = 0;
	fd = open_event(&self->attr, 0, -1, -1);
	EXPECT_EQ(self->alone, fd == -EINVAL);
	EXPECT_EQ(self->alone, fd < 0);

	self->attr.precise_ip = 0;
	EXPECT_GE(open_event(&self->attr, 0, -1, -1), 0);
}

TEST_F(prec_dist, a_sibling_has_the_bit_of_its_leader)
{
	self->attr.exclusive = 0;
	EXPECT_GE(open_event(&self->attr, 0, -1, open_leader(true, false)), 0);
	EXPECT_EQ(self->alone, open_event(&self->attr, 0, -1, open_leader(false, false)) < 0);
}

TEST_F(prec_dist, fork_works_after_the_leader_is_closed)
{
	int leader = open_leader(true, true);
	pid_t child;

	self->attr.exclusive = 0;
	self->attr.inherit = 1;
	ASSERT_GE(open_event(&self->attr, 0, -1, leader), 0);
	close(leader);

	child = fork();
	if (!child)
		_exit(0);
	ASSERT_GT(child, 0);
	waitpid(child, NULL, 0);
}

TEST_HARNESS_MAIN
