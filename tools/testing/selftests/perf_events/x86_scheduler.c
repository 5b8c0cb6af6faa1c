// SPDX-License-Identifier: GPL-2.0-only
/* The x86 counter scheduler, as seen through perf_event_open() and the control page. */

#include "x86_pmu.h"

#define ROUNDS			1000000
/* What the system calls around a counted loop may add. */
#define SLACK			5000

#define AMD_FLOPS		0x0f03
#define AMD_INSTRUCTIONS	0x00c0
#define AMD_CYCLES		0x0076
#define AMD_COUNTER_0_OR_3	0x002e

#define INTEL_CYCLES		0x003c
#define INTEL_INSTRUCTIONS	0x00c0
#define INTEL_BRANCHES		0x00c4
#define INTEL_REF_CYCLES	0x0300
#define SNB_COUNTER_2_ONLY	0x0148
/* Corrupts the same counter of the sibling thread (erratum BJ122). */
#define SNB_CORRUPTING		0x01d1
#define GRT_LOAD_LATENCY	0x05d0

#define TAINT_WARN		0x200

struct event {
	int fd;
	struct perf_event_mmap_page *page;
};

#define NO_LEADER	((struct event){ .fd = -1 })

static struct event open_mapped(struct __test_metadata *_metadata, struct perf_event_attr attr,
				int cpu, struct event leader)
{
	struct event event = { .fd = open_event(&attr, cpu < 0 ? 0 : -1, cpu, leader.fd) };

	ASSERT_GE(event.fd, 0)
		TH_LOG("event %#llx: %s", attr.config, strerror(-event.fd));
	event.page = map_event(event.fd, 0);
	ASSERT_NE(event.page, NULL);
	return event;
}

static void close_mapped(struct event event)
{
	munmap(event.page, getpagesize());
	close(event.fd);
}

static struct perf_event_attr raw(uint64_t config)
{
	return event_attr(PERF_TYPE_RAW, config);
}

static struct perf_event_attr pinned(struct perf_event_attr attr)
{
	attr.pinned = 1;
	return attr;
}

static struct perf_event_attr disabled(struct perf_event_attr attr)
{
	attr.disabled = 1;
	return attr;
}

/* Only an event that RDPMC may read tells which counter it is on. */
static bool counters_are_visible(void)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
	struct event event = { .fd = open_event(&attr, 0, -1, -1) };
	bool visible;

	event.page = map_event(event.fd, 0);
	visible = event.page && event.page->cap_user_rdpmc;
	close_mapped(event);
	return visible;
}

/* Sandy Bridge, Ivy Bridge or Haswell, with hyperthreading. */
static bool may_have_ht_workaround(void)
{
	static const unsigned char models[] = { 0x2a, 0x2d, 0x3a, 0x3e, 0x3c, 0x3f, 0x45, 0x46 };

	return cpu_is_intel() && cpu_family() == 6 && memchr(models, cpu_model(), sizeof(models)) &&
	       read_number("/sys/devices/system/cpu/smt/active") > 0;
}

static void count_loop(struct event leader)
{
	ioctl(leader.fd, PERF_EVENT_IOC_ENABLE, 0);
	counted_loop(ROUNDS);
	ioctl(leader.fd, PERF_EVENT_IOC_DISABLE, 0);
}

#define OPEN(attr, cpu, leader)	open_mapped(_metadata, attr, cpu, leader)

static void expect_count(struct __test_metadata *_metadata, struct event event, uint64_t expected)
{
	uint64_t count = read_event(event.fd).count;

	EXPECT_TRUE(always_ran(event.fd));
	EXPECT_GE(count, expected);
	EXPECT_LE(count, expected + SLACK);
}

/* Every counter is free, and the test runs on CPU 0. */
FIXTURE(idle_pmu) {
	long watchdog;
};

FIXTURE_SETUP(idle_pmu)
{
	if (geteuid())
		SKIP(return, "needs root");
	if (!counters_are_visible())
		SKIP(return, "no PMU, or RDPMC is not allowed");

	ASSERT_TRUE(pin_to_cpu(0));
	self->watchdog = stop_watchdog(_metadata);
}

FIXTURE_TEARDOWN(idle_pmu)
{
	restore_watchdog(self->watchdog);
}

TEST_F(idle_pmu, running_events_stay_put)
{
	struct perf_event_attr branches = event_attr(PERF_TYPE_HARDWARE,
						     PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
	struct event first = OPEN(pinned(branches), -1, NO_LEADER);
	struct event second = OPEN(pinned(branches), -1, NO_LEADER);
	int counter = counter_of(second.page);
	struct event third;

	if (may_have_ht_workaround())
		SKIP(return, "events are repacked for the sake of the sibling thread");
	if (!access("/sys/bus/event_source/devices/cpu/allow_tsx_force_abort", F_OK))
		SKIP(return, "events are repacked to leave counter 3 to TSX");

	ASSERT_GE(counter, 0);
	close_mapped(first);
	third = OPEN(branches, -1, NO_LEADER);

	EXPECT_GE(counter_of(third.page), 0);
	EXPECT_EQ(counter_of(second.page), counter);
}

TEST_F(idle_pmu, fam15h_full_group_in_any_order)
{
	static const struct {
		uint64_t config;
		unsigned int counters;
	} members[] = {
		{ AMD_COUNTER_0_OR_3, 0x09 },
		{ AMD_CYCLES, 0x07 }, { AMD_CYCLES, 0x07 }, { AMD_CYCLES, 0x07 },
		{ AMD_INSTRUCTIONS, 0x3f }, { AMD_INSTRUCTIONS, 0x3f },
	};
	const int n = ARRAY_SIZE(members);
	struct event events[ARRAY_SIZE(members)];

	if (!cpu_has_six_amd_counters() || cpu_family() != 0x15)
		SKIP(return, "not AMD Family 15h with six counters");

	for (int first = 0; first < n; first++) {
		struct perf_event_attr seventh = raw(AMD_INSTRUCTIONS);

		events[first] = OPEN(disabled(raw(members[first].config)), -1, NO_LEADER);
		for (int i = (first + 1) % n; i != first; i = (i + 1) % n)
			events[i] = OPEN(raw(members[i].config), -1, events[first]);
		EXPECT_EQ(open_event(&seventh, 0, -1, events[first].fd), -EINVAL);

		count_loop(events[first]);
		expect_count(_metadata, events[n - 2], ROUNDS * LOOP_INSTRUCTIONS);
		expect_count(_metadata, events[n - 1], ROUNDS * LOOP_INSTRUCTIONS);

		ioctl(events[first].fd, PERF_EVENT_IOC_ENABLE, 0);
		for (int i = 0; i < n; i++) {
			ASSERT_GE(counter_of(events[i].page), 0);
			EXPECT_TRUE(members[i].counters & 1 << counter_of(events[i].page));
		}
		for (int i = 0; i < n; i++)
			close_mapped(events[i]);
	}
}

TEST_F(idle_pmu, zen_groups_of_pairs_take_turns)
{
	long tainted = read_number("/proc/sys/kernel/tainted");
	struct event leaders[2];

	if (!cpu_has_six_amd_counters() || cpu_family() < 0x17)
		SKIP(return, "not AMD Zen with six counters");

	for (int i = 0; i < 2; i++) {
		leaders[i] = OPEN(disabled(raw(AMD_FLOPS)), -1, NO_LEADER);
		OPEN(raw(AMD_FLOPS), -1, leaders[i]);
		OPEN(raw(AMD_FLOPS), -1, leaders[i]);
		ioctl(leaders[i].fd, PERF_EVENT_IOC_ENABLE, 0);
	}
	spin_for_ms(200);

	for (int i = 0; i < 2; i++) {
		struct reading reading = read_event(leaders[i].fd);

		EXPECT_GT(reading.running, reading.enabled / 10);
		EXPECT_LT(reading.running, reading.enabled);
	}
	EXPECT_EQ(read_number("/proc/sys/kernel/tainted") & TAINT_WARN, tainted & TAINT_WARN);
}

/* Move to an E-core, and return the type of its PMU. */
static int go_to_ecore(void)
{
	if (pmu_type("cpu_atom") < 0)
		return PERF_TYPE_RAW;

	pin_to_cpu(read_number(PMU_DEVICES "/cpu_atom/cpus"));
	return pmu_type("cpu_atom");
}

/* The period is long enough for no sample to be taken. */
static struct perf_event_attr sampling(int type, uint64_t config, int precise)
{
	struct perf_event_attr attr = event_attr(type, config);

	attr.sample_period = 1 << 30;
	attr.precise_ip = precise;
	return attr;
}

/* A guest's kernel puts a precise event lowest, and KVM needs the host to agree. */
TEST_F(idle_pmu, precise_event_gets_the_lowest_counter)
{
	struct perf_event_attr precise = sampling(PERF_TYPE_RAW, INTEL_BRANCHES, 1);
	struct event event;

	/* With large PEBS, the control page would not tell the counter. */
	precise.wakeup_events = 1;
	if (!cpu_is_intel() || pmu_type("cpu") < 0 || !can_open(precise))
		SKIP(return, "no PEBS, or more than one type of core");

	/* The second cycles event gets counter 0. It has more to choose from. */
	OPEN(pinned(raw(INTEL_CYCLES)), -1, NO_LEADER);
	OPEN(pinned(raw(INTEL_CYCLES)), -1, NO_LEADER);
	event = OPEN(pinned(precise), -1, NO_LEADER);
	EXPECT_EQ(counter_of(event.page), 0);
}

/* The masks are 0x3, 0x100000001 and 0x100000001. */
TEST_F(idle_pmu, gracemont_pebs_group)
{
	static const unsigned int models[] = { 0x97, 0x9a, 0xb7, 0xba, 0xbe, 0xbf };
	int type = go_to_ecore();
	struct perf_event_attr loads = sampling(type, GRT_LOAD_LATENCY, 1);
	struct perf_event_attr instructions = sampling(type, INTEL_INSTRUCTIONS, 3);
	struct event leader, first, second;
	bool gracemont = false;

	for (int i = 0; i < ARRAY_SIZE(models); i++)
		gracemont |= cpu_is_intel() && cpu_family() == 6 && cpu_model() == models[i];
	if (!gracemont || !can_open(instructions) || !can_open(loads))
		SKIP(return, "no Gracemont with PEBS");

	leader = OPEN(disabled(loads), -1, NO_LEADER);
	first = OPEN(instructions, -1, leader);
	second = OPEN(instructions, -1, leader);

	count_loop(leader);
	expect_count(_metadata, first, ROUNDS * LOOP_INSTRUCTIONS);
	expect_count(_metadata, second, ROUNDS * LOOP_INSTRUCTIONS);
}

/* The masks are 0x100000003, six of 0xfc, and 0x1000000fc. */
TEST_F(idle_pmu, ecore_acr_group_beside_pdist)
{
	int type = go_to_ecore();
	struct perf_event_attr precise = sampling(type, INTEL_INSTRUCTIONS, 3);
	struct perf_event_attr branches = sampling(type, INTEL_BRANCHES, 0);
	struct perf_event_attr instructions = sampling(type, INTEL_INSTRUCTIONS, 0);
	struct event pdist, leader, last;

	if (access(PMU_DEVICES "/cpu_atom/format/acr_mask", F_OK) || !can_open(precise))
		SKIP(return, "no E-core with ACR and PEBS");

	branches.config2 = 1;
	instructions.config2 = 1;
	pdist = OPEN(pinned(precise), -1, NO_LEADER);
	leader = OPEN(disabled(branches), -1, NO_LEADER);
	for (int i = 1; i < 6; i++)
		OPEN(branches, -1, leader);
	last = OPEN(instructions, -1, leader);

	count_loop(leader);
	EXPECT_TRUE(always_ran(pdist.fd));
	expect_count(_metadata, leader, ROUNDS);
	expect_count(_metadata, last, ROUNDS * LOOP_INSTRUCTIONS);
}

/* CPU 0 and its sibling, under the workaround for events that corrupt the other's counters. */
FIXTURE(ht_workaround) {
	int sibling;
};

FIXTURE_SETUP(ht_workaround)
{
	if (geteuid())
		SKIP(return, "needs root");
	if (!cpu_is_sandy_bridge() || !counters_are_visible())
		SKIP(return, "no Sandy Bridge PMU, or RDPMC is not allowed");

	for (self->sibling = 1; self->sibling < CPU_SETSIZE; self->sibling++) {
		if (!read_number("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
				 self->sibling))
			return;
	}
	SKIP(return, "hyperthreading is off");
}

FIXTURE_TEARDOWN(ht_workaround)
{
}

TEST_F(ht_workaround, constraint_survives_delete)
{
	struct event first, choosy, last;

	OPEN(pinned(raw(INTEL_REF_CYCLES)), 0, NO_LEADER);
	first = OPEN(pinned(raw(INTEL_BRANCHES)), 0, NO_LEADER);
	choosy = OPEN(pinned(raw(SNB_COUNTER_2_ONLY)), 0, NO_LEADER);
	close_mapped(first);
	last = OPEN(raw(INTEL_BRANCHES), 0, NO_LEADER);

	EXPECT_GE(counter_of(last.page), 0);
	EXPECT_EQ(counter_of(choosy.page), 2);
}

/* A corrupting event limits each thread to two counters, but takes none away. */
TEST_F(ht_workaround, running_group_outlasts_the_limit)
{
	struct event leader = OPEN(pinned(raw(INTEL_BRANCHES)), 0, NO_LEADER);
	struct event corrupting;

	OPEN(raw(INTEL_BRANCHES), 0, leader);
	OPEN(raw(INTEL_BRANCHES), 0, leader);
	ASSERT_GE(counter_of(leader.page), 0);

	corrupting = OPEN(pinned(raw(SNB_CORRUPTING)), self->sibling, NO_LEADER);
	ASSERT_GE(counter_of(corrupting.page), 0);

	ioctl(leader.fd, PERF_EVENT_IOC_DISABLE, 0);
	ioctl(leader.fd, PERF_EVENT_IOC_ENABLE, 0);
	EXPECT_GE(counter_of(leader.page), 0);
}

TEST_F(ht_workaround, refused_event_releases_no_counter)
{
	struct event leader = OPEN(raw(INTEL_BRANCHES), 0, NO_LEADER);
	struct event corrupting, victim;

	OPEN(raw(INTEL_BRANCHES), 0, leader);
	corrupting = OPEN(pinned(raw(SNB_CORRUPTING)), 0, NO_LEADER);
	ASSERT_GE(counter_of(corrupting.page), 0);
	ASSERT_EQ(counter_of(leader.page), -1);

	victim = OPEN(pinned(raw(INTEL_BRANCHES)), self->sibling, NO_LEADER);
	EXPECT_GE(counter_of(victim.page), 0);
	EXPECT_NE(counter_of(victim.page), counter_of(corrupting.page));
}

TEST_F(ht_workaround, idle_counters_are_open_to_the_sibling)
{
	struct event first = OPEN(pinned(raw(INTEL_BRANCHES)), 0, NO_LEADER);
	struct event second = OPEN(pinned(raw(INTEL_BRANCHES)), 0, NO_LEADER);
	struct event moved = OPEN(pinned(raw(INTEL_BRANCHES)), 0, NO_LEADER);
	struct event leader;

	close_mapped(first);
	close_mapped(second);
	close_mapped(OPEN(raw(INTEL_BRANCHES), 0, NO_LEADER));
	close_mapped(moved);

	/* Two of the four counters are in use, whatever earlier events have done. */
	OPEN(raw(INTEL_BRANCHES), 0, NO_LEADER);
	OPEN(raw(INTEL_BRANCHES), 0, NO_LEADER);
	leader = OPEN(raw(SNB_CORRUPTING), self->sibling, NO_LEADER);
	OPEN(raw(SNB_CORRUPTING), self->sibling, leader);
	EXPECT_GE(counter_of(leader.page), 0);
}

TEST_HARNESS_MAIN
