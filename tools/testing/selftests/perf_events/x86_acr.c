// SPDX-License-Identifier: GPL-2.0-only
/*
 * Intel auto counter reload.
 *
 * Most tests use one filter. Branches are sampled, and a window of instructions
 * restarts them. A loop that is dense in branches gets there first and gives
 * samples. A sparse one never does, but would give as many without the reload.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "x86_pmu.h"

#define INSTRUCTIONS	0x00c0
#define BRANCHES	0x00c4
#define BRANCH_MISSES	0x00c5
/* Only fixed counter 2 counts this, and no CPU so far has ACR on that one. */
#define REF_CYCLES	0x0300

#define PERIOD		10000
#define WINDOW		100000
#define SAMPLES		50
#define ROUNDS		(SAMPLES * PERIOD + PERIOD / 2)
#define SPARSE_NOPS	30
#define MAX_PERIOD	0xffffffffULL

#define MEMBER(number)	(1ULL << (number))

static void dense_loop(void)
{
	counted_loop(ROUNDS);
}

static void sparse_rounds(unsigned long rounds)
{
	asm volatile("1: .rept %c1; nop; .endr; dec %0; jnz 1b"
		     : "+r"(rounds) : "i"(SPARSE_NOPS) : "cc");
}

static void sparse_loop(void)
{
	sparse_rounds(ROUNDS);
}

static void in_child(void (*loop)(void))
{
	pid_t child = fork();

	if (!child) {
		loop();
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

FIXTURE(acr) {
	int type;
	int cpu;
	int kernel_log;
	bool inherit;
	/* Of the filter's two events */
	int branches_precision;
	int window_precision;
	uint64_t sample_type;
	int leader;
	int branches;
	int window;
	struct perf_event_mmap_page *samples;
};

FIXTURE_SETUP(acr)
{
	static const char * const pmus[] = { "cpu_atom", "cpu_core", "cpu" };
	struct perf_event_attr probe;
	char path[128];
	int fd;

	self->type = -1;
	for (int i = 0; i < ARRAY_SIZE(pmus) && self->type < 0; i++) {
		snprintf(path, sizeof(path), PMU_DEVICES "/%s/format/acr_mask", pmus[i]);
		if (access(path, F_OK))
			continue;
		self->type = pmu_type(pmus[i]);
		self->cpu = read_number(PMU_DEVICES "/%s/cpus", pmus[i]);
	}
	if (self->type < 0)
		SKIP(return, "no PMU has auto counter reload");
	if (self->cpu < 0)
		self->cpu = sched_getcpu();
	ASSERT_TRUE(pin_to_cpu(self->cpu));

	probe = event_attr(self->type, BRANCHES);
	fd = open_event(&probe, 0, self->cpu, -1);
	if (fd < 0)
		SKIP(return, "cannot count on CPU %d: %s", self->cpu, strerror(-fd));
	close(fd);
	if (may_be_throttled(SAMPLES + 1))
		SKIP(return, RATE_TOO_LOW);

	self->leader = -1;
	self->kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	lseek(self->kernel_log, 0, SEEK_END);
}

/* The kernel logs only the first such fault of a boot. */
FIXTURE_TEARDOWN(acr)
{
	char record[2048];
	ssize_t length;

	while ((length = read(self->kernel_log, record, sizeof(record) - 1)) > 0) {
		record[length] = '\0';
		EXPECT_EQ(NULL, strstr(record, "unchecked MSR access"))
			TH_LOG("%s", record);
	}
}

static struct perf_event_attr acr_attr(struct _test_data_acr *self, uint64_t config,
				       uint64_t period, uint64_t mask)
{
	struct perf_event_attr attr = event_attr(self->type, config);

	attr.sample_period = period;
	attr.config2 = mask;
	return attr;
}

/* The first event to open becomes the leader, disabled. */
static int join_attr(struct _test_data_acr *self, struct perf_event_attr attr)
{
	int fd;

	attr.disabled = self->leader < 0;
	attr.inherit = self->inherit;
	fd = open_event(&attr, 0, self->cpu, self->leader);
	if (self->leader < 0)
		self->leader = fd < 0 ? -1 : fd;
	return fd;
}

static int join(struct _test_data_acr *self, uint64_t config, uint64_t period, uint64_t mask)
{
	return join_attr(self, acr_attr(self, config, period, mask));
}

static int join_plain(struct _test_data_acr *self)
{
	return join(self, BRANCH_MISSES, 0, 0);
}

static int join_software(struct _test_data_acr *self)
{
	return join_attr(self, event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS));
}

static int join_sampler(struct _test_data_acr *self, uint64_t config, uint64_t period,
			uint64_t mask, int precision)
{
	struct perf_event_attr attr = acr_attr(self, config, period, mask);

	attr.precise_ip = precision;
	attr.sample_type = self->sample_type;
	return join_attr(self, attr);
}

static bool join_branches(struct _test_data_acr *self, uint64_t mask)
{
	self->branches = join_sampler(self, BRANCHES, PERIOD, mask, self->branches_precision);
	self->samples = map_event(self->branches, 1);
	return self->samples;
}

static bool join_window(struct _test_data_acr *self, uint64_t mask)
{
	self->window = join_sampler(self, INSTRUCTIONS, WINDOW, mask, self->window_precision);
	return self->window >= 0;
}

/* The two events of the filter, as members @number and @number + 1. */
static bool join_filter(struct _test_data_acr *self, int number)
{
	return join_branches(self, MEMBER(number + 1)) &&
	       join_window(self, MEMBER(number) | MEMBER(number + 1));
}

static int samples_in(struct _test_data_acr *self, void (*loop)(void))
{
	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	if (self->inherit)
		in_child(loop);
	else
		loop();
	ioctl(self->leader, PERF_EVENT_IOC_DISABLE, 0);
	/* Throttling is by the tick, so leave the next loop a fresh one. */
	spin_for_ms(tick_in_us() / 1000 + 1);
	return drain_samples(self->samples);
}

#define EXPECT_ALL_SAMPLES(loop) do {			\
	int samples = samples_in(self, loop);		\
							\
	EXPECT_GE(samples, SAMPLES - 1);		\
	EXPECT_LE(samples, SAMPLES + 1);		\
} while (0)

/* What an earlier dense loop left in the counter may complete one period. */
#define EXPECT_FILTER() do {				\
	EXPECT_ALL_SAMPLES(dense_loop);			\
	EXPECT_LE(samples_in(self, sparse_loop), 1);	\
} while (0)

TEST_F(acr, without_a_mask_both_loops_give_samples)
{
	ASSERT_TRUE(join_branches(self, 0));
	ASSERT_GE(join(self, INSTRUCTIONS, 0, 0), 0);
	EXPECT_ALL_SAMPLES(dense_loop);
	EXPECT_ALL_SAMPLES(sparse_loop);
}

TEST_F(acr, only_the_dense_loop_gives_samples)
{
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();
}

TEST_F(acr, bits_beyond_the_group_are_ignored)
{
	ASSERT_TRUE(join_branches(self, ~MEMBER(0)));
	ASSERT_TRUE(join_window(self, ~0ULL));
	EXPECT_FILTER();
}

TEST_F(acr, counts_are_rising_lower_bounds)
{
	uint64_t before[2] = {};
	int truth[2];

	ASSERT_TRUE(join_filter(self, 0));
	truth[0] = join(self, BRANCHES, 0, 0);
	truth[1] = join(self, INSTRUCTIONS, 0, 0);
	ASSERT_GE(truth[0], 0);
	ASSERT_GE(truth[1], 0);

	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	for (int step = 0; step < 200; step++) {
		int reloaded[] = { self->branches, self->window };
		uint64_t period = WINDOW / 2 + step * 700;

		if (step % 3)
			sparse_rounds(1 + step * 37);
		else
			counted_loop(1 + step * 211);
		if (step % 10 == 9)
			ASSERT_EQ(0, ioctl(self->window, PERF_EVENT_IOC_PERIOD, &period));
		for (int i = 0; i < 2; i++) {
			uint64_t count = read_event(reloaded[i]).count;

			ASSERT_GE(count, before[i]);
			ASSERT_LE(count, read_event(truth[i]).count);
			before[i] = count;
		}
	}
	EXPECT_GT(before[0], PERIOD);
	EXPECT_GT(before[1], WINDOW);
}

TEST_F(acr, a_count_is_exact_while_nothing_reloads_it)
{
	uint64_t count;

	ASSERT_TRUE(join_filter(self, 0));
	samples_in(self, dense_loop);
	count = read_event(self->branches).count;
	EXPECT_GE(count, ROUNDS);
	EXPECT_LE(count, ROUNDS + 1000);
}

TEST_F(acr, rdpmc_is_not_offered_on_a_reloaded_event)
{
	ASSERT_TRUE(join_filter(self, 0));
	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	EXPECT_EQ(-1, counter_of(self->samples));
}

TEST_F(acr, open_checks_the_period)
{
	ASSERT_GE(join_plain(self), 0);
	EXPECT_EQ(-EINVAL, join(self, BRANCHES, 0, MEMBER(0)));
	EXPECT_EQ(-EINVAL, join(self, BRANCHES, MAX_PERIOD + 1, MEMBER(0)));
	EXPECT_EQ(-EINVAL, join(self, BRANCHES, MAX_PERIOD + 1001, MEMBER(0)));
	EXPECT_GE(join(self, BRANCHES, MAX_PERIOD, MEMBER(0)), 0);
	/* CFG_C limits only an event that is reloaded. */
	EXPECT_GE(join(self, BRANCHES, MAX_PERIOD + 1001, 0), 0);
}

TEST_F(acr, ioctl_checks_the_period)
{
	uint64_t longest = MAX_PERIOD, too_long = MAX_PERIOD + 1001;

	ASSERT_TRUE(join_branches(self, MEMBER(1)));
	ASSERT_TRUE(join_window(self, 0));
	EXPECT_EQ(-1, ioctl(self->branches, PERF_EVENT_IOC_PERIOD, &too_long));
	EXPECT_EQ(0, ioctl(self->branches, PERF_EVENT_IOC_PERIOD, &longest));
	EXPECT_EQ(0, ioctl(self->window, PERF_EVENT_IOC_PERIOD, &too_long));
}

TEST_F(acr, a_new_period_is_reloaded)
{
	uint64_t period = 10 * WINDOW;

	ASSERT_TRUE(join_filter(self, 0));
	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	ASSERT_EQ(0, ioctl(self->window, PERF_EVENT_IOC_PERIOD, &period));
	EXPECT_ALL_SAMPLES(sparse_loop);
}

TEST_F(acr, no_member_has_a_frequency)
{
	struct perf_event_attr by_frequency = acr_attr(self, INSTRUCTIONS, 1000, 0);

	by_frequency.freq = 1;
	ASSERT_GE(join_attr(self, by_frequency), 0);
	EXPECT_EQ(-EINVAL, join(self, BRANCHES, PERIOD, MEMBER(0)));

	self->leader = -1;
	ASSERT_TRUE(join_branches(self, MEMBER(1)));
	EXPECT_EQ(-EINVAL, join_attr(self, by_frequency));
}

TEST_F(acr, software_members_are_not_numbered)
{
	ASSERT_TRUE(join_branches(self, MEMBER(1)));
	ASSERT_GE(join_software(self), 0);
	ASSERT_TRUE(join_window(self, MEMBER(0) | MEMBER(1)));
	EXPECT_FILTER();
}

TEST_F(acr, a_software_event_may_lead)
{
	ASSERT_GE(join_software(self), 0);
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();
}

/* Members 0 and 1 are plain, 2 and 3 are the filter. Returns member 1. */
static int join_padded_filter(struct _test_data_acr *self)
{
	int padding;

	join_plain(self);
	padding = join_plain(self);
	return join_filter(self, 2) ? padding : -1;
}

TEST_F(acr, numbers_outlive_a_closed_member)
{
	ASSERT_EQ(0, close(join_padded_filter(self)));
	EXPECT_FILTER();
}

/* If the numbers moved up, the branches would reload themselves and fall silent. */
TEST_F(acr, a_member_does_not_take_the_number_of_its_cause)
{
	int padding;

	join_plain(self);
	padding = join_plain(self);
	ASSERT_TRUE(join_window(self, MEMBER(2) | MEMBER(3)));
	ASSERT_TRUE(join_branches(self, MEMBER(2)));
	ASSERT_EQ(0, close(padding));
	EXPECT_FILTER();
}

TEST_F(acr, numbers_outlive_a_disabled_member)
{
	int padding = join_padded_filter(self);

	ASSERT_EQ(0, ioctl(padding, PERF_EVENT_IOC_DISABLE, 0));
	EXPECT_FILTER();
	ASSERT_EQ(0, ioctl(padding, PERF_EVENT_IOC_ENABLE, 0));
	EXPECT_FILTER();
}

TEST_F(acr, children_inherit_the_numbers)
{
	self->inherit = true;
	ASSERT_EQ(0, close(join_padded_filter(self)));
	EXPECT_FILTER();
}

TEST_F(acr, a_closed_cause_passes_its_bit_to_nobody)
{
	ASSERT_TRUE(join_branches(self, MEMBER(1)));
	ASSERT_TRUE(join_window(self, 0));
	ASSERT_GE(join(self, REF_CYCLES, 0, 0), 0);
	close(self->window);
	EXPECT_ALL_SAMPLES(sparse_loop);
}

TEST_F(acr, members_outlive_their_leader)
{
	ASSERT_GE(join_padded_filter(self), 0);
	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	close(self->leader);
	/* Each is now a group of its own, in which its cause is no member. */
	self->leader = self->branches;
	ioctl(self->leader, PERF_EVENT_IOC_DISABLE, 0);
	EXPECT_ALL_SAMPLES(sparse_loop);
}

TEST_F(acr, the_next_user_of_a_counter_is_not_reloaded)
{
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();

	/* The two that cannot be reloaded fill up first. */
	self->leader = -1;
	join_plain(self);
	join_plain(self);
	ASSERT_TRUE(join_branches(self, 0));
	ASSERT_GE(join(self, INSTRUCTIONS, 0, 0), 0);
	EXPECT_ALL_SAMPLES(sparse_loop);
}

TEST_F(acr, a_precise_cause_stays_on_a_counter_that_can_be_one)
{
	struct perf_event_attr precise = acr_attr(self, INSTRUCTIONS, MAX_PERIOD, 0);
	int fd;

	precise.precise_ip = 3;
	fd = open_event(&precise, 0, self->cpu, -1);
	if (fd < 0)
		SKIP(return, "instructions:ppp does not open");
	close(fd);

	/* Of the counters with precise distribution, only fixed 0 can be a cause. */
	ASSERT_TRUE(join_branches(self, MEMBER(1) | MEMBER(2)));
	ASSERT_GE(join_attr(self, precise), 0);
	EXPECT_EQ(-EINVAL, join_attr(self, precise));
	EXPECT_ALL_SAMPLES(dense_loop);

	precise.config2 = MEMBER(0);
	self->leader = -1;
	EXPECT_EQ(-EINVAL, join_attr(self, precise));
}

static void filter_across_hotplug(struct __test_metadata *_metadata, struct _test_data_acr *self)
{
	char online[64];

	snprintf(online, sizeof(online), "/sys/devices/system/cpu/cpu%d/online", self->cpu);
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();

	/* A skip would hide a failure so far. */
	ASSERT_TRUE(__test_passed(_metadata));
	if (!write_number(online, 0))
		SKIP(return, "CPU %d cannot be taken offline", self->cpu);
	ASSERT_TRUE(write_number(online, 1));
	ASSERT_TRUE(pin_to_cpu(self->cpu));
	EXPECT_FILTER();
}

/* With no sample type, the records wait in their buffer, as with large PEBS. */
static bool use_pebs(struct _test_data_acr *self)
{
	struct perf_event_attr probe = acr_attr(self, BRANCHES, PERIOD, 0);

	probe.precise_ip = 2;
	self->branches_precision = 2;
	return can_open(probe);
}

TEST_F(acr, precise_samples_are_filtered)
{
	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();
}

TEST_F(acr, precise_samples_are_filtered_beside_other_records)
{
	struct perf_event_attr other = acr_attr(self, INSTRUCTIONS, PERIOD + 7, 0);
	int fd;

	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	ASSERT_TRUE(join_filter(self, 0));
	other.precise_ip = 2;
	fd = open_event(&other, 0, self->cpu, -1);
	ASSERT_GE(fd, 0);
	EXPECT_FILTER();
	close(fd);

	/* This one wants an interrupt for each record. */
	other.wakeup_events = 1;
	other.sample_period = 10 * WINDOW;
	ASSERT_GE(open_event(&other, 0, self->cpu, -1), 0);
	EXPECT_FILTER();
}

TEST_F(acr, precise_samples_are_filtered_while_multiplexed)
{
	struct perf_event_attr filler = event_attr(self->type, BRANCH_MISSES);
	int truth, samples = 0;

	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	ASSERT_TRUE(join_filter(self, 0));
	truth = join(self, BRANCHES, 0, 0);
	/* An event that samples needs a counter to itself. */
	filler.sample_period = INT32_MAX;
	for (int i = 0; i < 12; i++)
		ASSERT_GE(open_event(&filler, 0, self->cpu, -1), 0);

	ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
	while (samples < 4 * SAMPLES || always_ran(truth)) {
		dense_loop();
		read_event(self->branches);
		samples += drain_samples(self->samples);
	}
	/* A record may take one event more than its period. */
	EXPECT_GE(samples + 2, read_event(truth).count / (PERIOD + 1));
	EXPECT_LE(samples, read_event(truth).count / PERIOD);
	EXPECT_LE(samples_in(self, sparse_loop), 1);
}

/* The group's last two members count the same as its first two, and nothing reloads them. */
static void expect_exact_counts(struct __test_metadata *_metadata, struct _test_data_acr *self)
{
	int branches = join(self, BRANCHES, 0, 0), instructions = join(self, INSTRUCTIONS, 0, 0);

	ASSERT_GE(branches, 0);
	ASSERT_GE(instructions, 0);
	for (int step = 0; step < 6; step++) {
		samples_in(self, step % 2 ? sparse_loop : dense_loop);
		EXPECT_EQ(read_event(branches).count, read_event(self->branches).count);
		EXPECT_EQ(read_event(instructions).count, read_event(self->window).count);
	}
}

TEST_F(acr, snapshots_make_counts_exact)
{
	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	self->window_precision = 2;
	self->sample_type = PERF_SAMPLE_READ;
	if (!join_filter(self, 0))
		SKIP(return, "PEBS has no counter snapshots");
	expect_exact_counts(_metadata, self);
}

TEST_F(acr, snapshots_make_an_ordinary_count_exact)
{
	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	self->branches_precision = 0;
	self->window_precision = 2;
	self->sample_type = PERF_SAMPLE_READ;
	if (!join_branches(self, MEMBER(1)) || !join_window(self, MEMBER(1)))
		SKIP(return, "PEBS has no counter snapshots");
	expect_exact_counts(_metadata, self);
}

TEST_F(acr, samples_never_read_a_lower_bound)
{
	self->sample_type = PERF_SAMPLE_READ;
	ASSERT_TRUE(join_branches(self, MEMBER(1)));
	EXPECT_FALSE(join_window(self, 0));

	/* An event that nothing reloads can still read itself. */
	self->leader = -1;
	ASSERT_TRUE(join_branches(self, 0));
	self->sample_type = 0;
	EXPECT_TRUE(join_window(self, MEMBER(0) | MEMBER(1)));
}

TEST_F(acr, the_filter_survives_cpu_hotplug)
{
	filter_across_hotplug(_metadata, self);
}

TEST_F(acr, the_precise_filter_survives_cpu_hotplug)
{
	if (!use_pebs(self))
		SKIP(return, "precise events do not open");
	filter_across_hotplug(_metadata, self);
}

/* Last, since a kernel that fails it is left without ACR on this CPU. */
TEST_F(acr, a_refused_open_changes_nothing)
{
	struct perf_event_attr by_frequency = acr_attr(self, INSTRUCTIONS, 1000, 0);
	int fd;

	by_frequency.freq = 1;
	for (int i = 0; i < 2; i++) {
		ASSERT_GE(join_plain(self), 0);
		ioctl(self->leader, PERF_EVENT_IOC_ENABLE, 0);
		ASSERT_EQ(-EINVAL, join(self, REF_CYCLES, PERIOD, MEMBER(0)));
		ioctl(self->leader, PERF_EVENT_IOC_DISABLE, 0);

		fd = join_attr(self, by_frequency);
		EXPECT_GE(fd, 0);
		close(fd);
		close(self->leader);
		self->leader = -1;
	}
	ASSERT_TRUE(join_filter(self, 0));
	EXPECT_FILTER();
}

TEST_HARNESS_MAIN
