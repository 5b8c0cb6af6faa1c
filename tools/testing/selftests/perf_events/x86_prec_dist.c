// SPDX-License-Identifier: GPL-2.0-only
/* On Sandy Bridge, PREC_DIST with PEBS shares the PMU with fixed counters only. */
#define _GNU_SOURCE
#include <sys/prctl.h>

#include "x86_prec_dist.h"

#define INSTRUCTIONS	0x00c0
#define REF_CYCLES	0x0300
/* Needs a general counter. */
#define BRANCHES	0x00c4
/* Leaks into the sibling thread's counter, which the HT workaround then keeps idle. */
#define CORRUPTING	0x81d0

#define NOBODY		65534

/* Some 35 turns. The slack is in percent. */
#define RUN_MS		400
#define SLACK		10

#define ROUNDS		(SAMPLES * PERIOD / LOOP_INSTRUCTIONS)

static int open_cpu_wide(int cpu, uint64_t config, bool pinned)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, config);

	attr.pinned = pinned;
	return open_event(&attr, -1, cpu, -1);
}

/*
 * Does the time that two events spend on the PMU add up to more than the time
 * that passes? The reads are nested, so it cannot if they take turns.
 */
static bool run_together(struct __test_metadata *_metadata, int first, int second)
{
	struct reading outer = read_event(first), inner = read_event(second);
	struct reading inner_end, outer_end;

	ASSERT_GE(first, 0);
	ASSERT_GE(second, 0);
	spin_for_ms(100);
	inner_end = read_event(second);
	outer_end = read_event(first);
	return outer_end.running - outer.running + inner_end.running - inner.running >
	       (outer_end.enabled - outer.enabled) * 5 / 4;
}

TEST_F(prec_dist, samples_on_counter_1)
{
	int fd = open_event(&self->attr, 0, -1, -1);
	struct perf_event_mmap_page *page = map_event(fd, 1);

	ASSERT_NE(NULL, page);
	counted_loop(ROUNDS);
	EXPECT_GE(drain_samples(page), SAMPLES - 1);
	if (page->cap_user_rdpmc)
		EXPECT_EQ(1, counter_of(page));
}

TEST_F(prec_dist, takes_no_general_sibling)
{
	int sibling = open_raw(BRANCHES, open_event(&self->attr, 0, -1, -1));

	EXPECT_EQ(self->alone, sibling == -EINVAL);
	EXPECT_EQ(self->alone, sibling < 0);
}

TEST_F(prec_dist, joins_no_general_leader)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, BRANCHES);
	int leader, sibling;

	attr.exclusive = 1;
	leader = open_event(&attr, 0, -1, -1);
	ASSERT_GE(leader, 0);
	self->attr.exclusive = 0;
	sibling = open_event(&self->attr, 0, -1, leader);
	EXPECT_EQ(self->alone, sibling == -EINVAL);
	EXPECT_EQ(self->alone, sibling < 0);
}

TEST_F(prec_dist, takes_fixed_siblings)
{
	int leader = open_event(&self->attr, 0, -1, -1);
	int instructions = open_raw(INSTRUCTIONS, leader);

	ASSERT_GE(instructions, 0);
	ASSERT_GE(open_raw(REF_CYCLES, leader), 0);
	counted_loop(ROUNDS);
	EXPECT_TRUE(always_ran(leader));
	EXPECT_GE(read_event(instructions).count, ROUNDS * LOOP_INSTRUCTIONS);
}

/* As it does the NMI watchdog. */
TEST_F(prec_dist, runs_beside_a_pinned_fixed_counter)
{
	int pinned = open_cpu_wide(self->cpu, INSTRUCTIONS, true);

	if (pinned == -EACCES)
		SKIP(return, "CPU-wide events need privilege");
	EXPECT_TRUE(run_together(_metadata, open_event(&self->attr, 0, -1, -1), pinned));
}

TEST_F(prec_dist, never_runs_beside_a_cpu_wide_event)
{
	for (int pinned = 0; pinned < 2; pinned++) {
		for (int arrives_first = 0; arrives_first < 2; arrives_first++) {
			int other, fd = -1;

			if (arrives_first)
				fd = open_event(&self->attr, 0, -1, -1);
			other = open_cpu_wide(self->cpu, BRANCHES, pinned);
			if (other == -EACCES)
				SKIP(return, "CPU-wide events need privilege");
			if (!arrives_first)
				fd = open_event(&self->attr, 0, -1, -1);

			EXPECT_NE(self->alone, run_together(_metadata, fd, other))
				TH_LOG("pinned %d, PREC_DIST first %d", pinned, arrives_first);

			/* It gets its turn once the other has gone. */
			close(other);
			spin_for_ms(50);
			EXPECT_GT(read_event(fd).count, PERIOD);
			close(fd);
		}
	}
}

TEST_F(prec_dist, never_runs_beside_a_pinned_event_of_the_task)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, BRANCHES);
	int pinned;

	attr.pinned = 1;
	pinned = open_event(&attr, 0, -1, -1);
	EXPECT_NE(self->alone, run_together(_metadata, open_event(&self->attr, 0, -1, -1), pinned));
}

TEST_F(prec_dist, when_cpu_wide_never_runs_beside_an_event_of_a_task)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, BRANCHES);
	int fd = open_event(&self->attr, -1, self->cpu, -1);

	if (fd == -EACCES)
		SKIP(return, "CPU-wide events need privilege");
	/* Pinned, it goes on first, and attr.exclusive does not see it. */
	attr.pinned = 1;
	EXPECT_NE(self->alone, run_together(_metadata, fd, open_event(&attr, 0, -1, -1)));
}

/* The other thread of @cpu's core, or -1. */
static int sibling_of(int cpu)
{
	const char *path = "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list";

	for (int other = 0; other < sysconf(_SC_NPROCESSORS_CONF); other++) {
		if (other != cpu && read_number(path, other) == read_number(path, cpu))
			return other;
	}
	return -1;
}

TEST_F(prec_dist, never_runs_beside_an_event_of_the_sibling_thread)
{
	int sibling = sibling_of(self->cpu), fd, other;

	if (sibling < 0)
		SKIP(return, "hyperthreading is off");
	other = open_cpu_wide(sibling, BRANCHES, false);
	if (other == -EACCES)
		SKIP(return, "CPU-wide events need privilege");

	fd = open_event(&self->attr, -1, self->cpu, -1);
	EXPECT_NE(self->alone, run_together(_metadata, fd, other));

	/* The same holds when PREC_DIST comes first, but not for the fixed counters. */
	close(other);
	spin_for_ms(50);
	other = open_cpu_wide(sibling, BRANCHES, false);
	EXPECT_NE(self->alone, run_together(_metadata, fd, other));
	close(other);
	spin_for_ms(50);
	EXPECT_TRUE(run_together(_metadata, fd, open_cpu_wide(sibling, INSTRUCTIONS, false)));
}

/* The percentage of the time that an event has run for since @before. */
static int share_since(int fd, struct reading before)
{
	struct reading now = read_event(fd);

	return 100 * (now.running - before.running) / (now.enabled - before.enabled ?: 1);
}

TEST_F(prec_dist, shares_the_core_by_rank)
{
	/* The sibling's event has the rest of the time, whichever of the two comes first. */
	static const struct {
		enum { TASK, CPU, PINNED } rank, other_rank;
		uint64_t other_config;
		int share;
	} cases[] = {
		{ CPU,    CPU,    PREC_DIST,  50 },
		{ TASK,   TASK,   PREC_DIST,  50 },
		{ CPU,    CPU,    BRANCHES,   50 },
		{ TASK,   TASK,   BRANCHES,   50 },
		{ CPU,    CPU,    CORRUPTING, 50 },
		{ CPU,    TASK,   BRANCHES,   100 },
		{ PINNED, TASK,   BRANCHES,   100 },
		{ PINNED, CPU,    CORRUPTING, 100 },
		{ TASK,   CPU,    BRANCHES,   0 },
		{ CPU,    PINNED, BRANCHES,   0 },
	};
	int sibling = sibling_of(self->cpu);
	pid_t child;

	if (!self->alone || sibling < 0)
		SKIP(return, "needs Sandy Bridge with hyperthreading");
	if (geteuid())
		SKIP(return, "needs root");

	ASSERT_TRUE(pin_to_cpu(sibling));
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		spin_for_ms(60000);
		_exit(0);
	}
	ASSERT_GT(child, 0);
	ASSERT_TRUE(pin_to_cpu(self->cpu));

	for (int i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		__auto_type c = &cases[i / 2];
		struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, c->other_config);
		bool comes_first = i % 2;
		struct reading start, other_start;
		pid_t other_pid = c->other_rank == TASK ? child : -1;
		/* A pinned and exclusive event of the CPU would clash with the NMI watchdog. */
		pid_t pid = c->rank == CPU ? -1 : 0;
		int fd = -1, member = -1, other;

		self->attr.pinned = c->rank == PINNED;
		if (c->other_config == PREC_DIST)
			attr = self->attr;
		attr.pinned = c->other_rank == PINNED;

		if (comes_first)
			fd = open_event(&self->attr, pid, self->cpu, -1);
		other = open_event(&attr, other_pid, sibling, -1);
		/* The second takes the counter that faces PREC_DIST's. */
		if (c->other_config == CORRUPTING)
			member = open_event(&attr, other_pid, sibling, other);
		if (!comes_first)
			fd = open_event(&self->attr, pid, self->cpu, -1);
		ASSERT_GE(fd, 0);
		ASSERT_GE(other, 0);

		start = read_event(fd);
		other_start = read_event(other);
		spin_for_ms(RUN_MS);
		EXPECT_LE(abs(share_since(fd, start) - c->share), SLACK)
			TH_LOG("PREC_DIST in case %d", i);
		EXPECT_LE(abs(share_since(other, other_start) - (100 - c->share)), SLACK)
			TH_LOG("the sibling's event in case %d", i);
		/* A pinned event that went on stopped has to have been started. */
		if (c->share == 100)
			EXPECT_GT(read_event(fd).count, start.count);
		if (c->share == 0)
			EXPECT_GT(read_event(other).count, other_start.count);
		close(member);
		close(fd);
		close(other);
	}
	kill(child, SIGKILL);
}

/* PREC_DIST goes first each time that its task wakes, which is several times in a tick. */
TEST_F(prec_dist, hands_the_counters_back)
{
	int sibling = sibling_of(self->cpu), fd, other;
	struct reading used, left;

	if (!self->alone || sibling < 0)
		SKIP(return, "needs Sandy Bridge with hyperthreading");
	other = open_cpu_wide(sibling, BRANCHES, false);
	if (other == -EACCES)
		SKIP(return, "CPU-wide events need privilege");

	self->attr.pinned = 1;
	fd = open_event(&self->attr, 0, -1, -1);
	for (int i = 0; i < 400; i++)
		usleep(tick_in_us() / 4);

	used = read_event(fd);
	left = read_event(other);
	EXPECT_TRUE(always_ran(fd));
	EXPECT_LT(left.running, left.enabled);
	EXPECT_GT(used.running + left.running, left.enabled * 2 / 3);
}

/* It could put anybody's events off the sibling thread. */
TEST_F(prec_dist, needs_privilege_beside_a_sibling_thread)
{
	int fd;

	if (sibling_of(self->cpu) < 0)
		SKIP(return, "hyperthreading is off");
	if (read_number("/proc/sys/kernel/perf_event_paranoid") <= 0 || setuid(NOBODY))
		SKIP(return, "cannot give up privilege");

	fd = open_event(&self->attr, 0, -1, -1);
	EXPECT_EQ(self->alone, fd == -EACCES);
	EXPECT_EQ(self->alone, fd < 0);

	self->attr.precise_ip = 0;
	EXPECT_GE(open_event(&self->attr, 0, -1, -1), 0);
}

/* That is what attr.exclusive does for any event. */
TEST_F(prec_dist, keeps_a_later_group_off_the_fixed_counters)
{
	int fd = open_event(&self->attr, 0, -1, -1);

	EXPECT_FALSE(run_together(_metadata, fd, open_raw(INSTRUCTIONS, -1)));
}

TEST_F(prec_dist, takes_turns_with_a_flexible_event)
{
	int fd = open_event(&self->attr, 0, -1, -1);
	int other = open_raw(BRANCHES, -1);

	EXPECT_FALSE(run_together(_metadata, fd, other));
	EXPECT_GT(read_event(fd).count, 0);
	EXPECT_GT(read_event(other).count, 0);
}

TEST_F(prec_dist, has_no_rule_without_pebs)
{
	int leader = open_raw(PREC_DIST, -1);

	ASSERT_GE(leader, 0);
	ASSERT_GE(open_raw(BRANCHES, leader), 0);
	counted_loop(ROUNDS);
	EXPECT_TRUE(always_ran(leader));
	EXPECT_GE(read_event(leader).count, ROUNDS * LOOP_INSTRUCTIONS);
}

TEST_HARNESS_MAIN
