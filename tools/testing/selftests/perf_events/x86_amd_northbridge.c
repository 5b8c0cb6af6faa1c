// SPDX-License-Identifier: GPL-2.0-only
/* The northbridge counters of AMD Family 15h. The machine should be otherwise idle. */

#include <dirent.h>
#include <fcntl.h>

#include "x86_pmu.h"

#define DRAM_ACCESSES	0x3fe0

#define NB_COUNT_MSR(n)	(0xc0010241 + 2 * (n))
#define NB_COUNTERS	4
#define NB_WIDTH	48

/* Several times the size of the caches, so that most lines come from DRAM. */
#define BUFFER_SIZE	(32 << 20)
#define LINE_SIZE	64
#define LINES		(BUFFER_SIZE / LINE_SIZE)

#define MAX_CPUS	256

/* -1 for a CPU that is not online. */
static int node_of[MAX_CPUS];

FIXTURE(nb) {
	int offlined;
};

FIXTURE_SETUP(nb)
{
	unsigned int eax, ebx, ecx, edx;

	if (geteuid())
		SKIP(return, "needs root");
	if (pmu_type("amd_nb") < 0 || cpu_family() != 0x15)
		SKIP(return, "no AMD Family 15h northbridge PMU");

	for (int cpu = MAX_CPUS - 1; cpu >= 0; cpu--) {
		node_of[cpu] = -1;
		if (!pin_to_cpu(cpu))
			continue;
		__cpuid(0x8000001e, eax, ebx, ecx, edx);
		node_of[cpu] = ecx & 0xff;
	}
}

static bool set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	return write_number(path, online);
}

FIXTURE_TEARDOWN(nb)
{
	if (self->offlined)
		set_online(self->offlined, true);
}

/* The first CPU after @cpu that is on the @same node as it, or on another. Or -1. */
static int next_cpu(int cpu, bool same)
{
	for (int other = cpu + 1; other < MAX_CPUS; other++) {
		bool shared = node_of[other] == node_of[cpu];

		if (node_of[other] >= 0 && shared == same)
			return other;
	}
	return -1;
}

static struct perf_event_attr nb_attr(void)
{
	struct perf_event_attr attr = event_attr(pmu_type("amd_nb"), DRAM_ACCESSES);

	attr.exclude_kernel = 0;
	attr.exclude_hv = 0;
	return attr;
}

static int open_nb(int cpu, int leader)
{
	struct perf_event_attr attr = nb_attr();

	return open_event(&attr, -1, cpu, leader);
}

/* Move to @cpu for good, and get memory from its node. */
static char *buffer_on(struct __test_metadata *_metadata, int cpu)
{
	char *buffer;

	ASSERT_TRUE(pin_to_cpu(cpu));
	buffer = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	ASSERT_NE(buffer, MAP_FAILED);
	return buffer;
}

static void sweep(const char *buffer)
{
	for (int i = 0; i < BUFFER_SIZE; i += LINE_SIZE)
		asm volatile("" : : "r"(buffer[i]));
}

static uint64_t count_sweep(int fd, const char *buffer)
{
	uint64_t before = read_event(fd).count;

	sweep(buffer);
	return read_event(fd).count - before;
}

#define EXPECT_ONE_SWEEP(accesses)		\
do {						\
	uint64_t seen = (accesses);		\
						\
	EXPECT_GT(seen, LINES / 2);		\
	EXPECT_LT(seen, LINES * 3 / 2);		\
} while (0)

TEST_F(nb, counts_from_any_cpu_of_the_node)
{
	char *buffer = buffer_on(_metadata, 0);

	for (int cpu = 0; cpu >= 0; cpu = next_cpu(cpu, true)) {
		int other = next_cpu(cpu, true);
		int fd = open_nb(other < 0 ? 0 : other, -1);

		ASSERT_GE(fd, 0);
		ASSERT_TRUE(pin_to_cpu(cpu));
		EXPECT_ONE_SWEEP(count_sweep(fd, buffer));
		close(fd);
	}
}

TEST_F(nb, other_node_sees_little)
{
	int cpus[] = { 0, next_cpu(0, false) };

	if (cpus[1] < 0)
		SKIP(return, "needs two nodes");

	for (int i = 0; i < 2; i++) {
		char *buffer = buffer_on(_metadata, cpus[i]);
		int near = open_nb(cpus[i], -1), far = open_nb(cpus[!i], -1);

		EXPECT_ONE_SWEEP(count_sweep(near, buffer));
		EXPECT_TRUE(always_ran(far));
		EXPECT_LT(read_event(far).count, LINES / 10);
	}
}

TEST_F(nb, group_has_four_counters)
{
	int leader = open_nb(0, -1), last = leader;

	for (int i = 1; i < NB_COUNTERS; i++)
		last = open_nb(0, leader);
	ASSERT_GE(last, 0);
	EXPECT_EQ(open_nb(0, leader), -EINVAL);

	EXPECT_ONE_SWEEP(count_sweep(last, buffer_on(_metadata, 0)));
	EXPECT_TRUE(always_ran(last));
}

TEST_F(nb, counts_only_and_for_the_whole_node)
{
	struct perf_event_attr attr = nb_attr();

	EXPECT_EQ(open_event(&attr, 0, -1, -1), -EINVAL);
	EXPECT_EQ(open_raw(DRAM_ACCESSES, -1), -EINVAL);

	attr.exclude_kernel = 1;
	EXPECT_EQ(open_event(&attr, -1, 0, -1), -EINVAL);

	attr = nb_attr();
	attr.sample_period = 1000;
	EXPECT_EQ(open_event(&attr, -1, 0, -1), -EOPNOTSUPP);
}

/* A pinned event gives the truth, and five more share the other three counters. */
TEST_F(nb, multiplexing)
{
	struct perf_event_attr attr = nb_attr();
	char *buffer = buffer_on(_metadata, 0);
	uint64_t truth, sum = 0;
	int pinned, fds[5];

	attr.pinned = 1;
	pinned = open_event(&attr, -1, 0, -1);
	for (int i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = open_nb(0, -1);

	do
		sweep(buffer);
	while (always_ran(pinned) && read_event(pinned).enabled < 300000000);

	truth = read_event(pinned).count;
	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading reading = read_event(fds[i]);

		EXPECT_GT(reading.count, 0);
		EXPECT_LT(reading.running, reading.enabled);
		sum += reading.count;
	}
	EXPECT_GT(sum, 3 * truth * 95 / 100);
	EXPECT_LT(sum, 3 * truth * 105 / 100);
}

/* A write to an MSR taints the kernel, so it takes the administrator's word. */
static bool may_write_msrs(void)
{
	int fd = open("/sys/module/msr/parameters/allow_writes", O_RDONLY);
	char setting[2];
	bool on = read(fd, setting, 2) == 2 && !memcmp(setting, "on", 2);

	close(fd);
	return on;
}

TEST_F(nb, wrap)
{
	const uint64_t near_top = (1ULL << NB_WIDTH) - LINES / 4;
	char *buffer = buffer_on(_metadata, 0);
	int msr = open("/dev/cpu/0/msr", O_RDWR);
	int fd = open_nb(0, -1);
	uint64_t after;

	/* The only event is on counter 0. */
	if (!may_write_msrs() || pwrite(msr, &near_top, sizeof(near_top), NB_COUNT_MSR(0)) < 0)
		SKIP(return, "needs msr.allow_writes=on");

	EXPECT_ONE_SWEEP(count_sweep(fd, buffer));
	ASSERT_EQ(pread(msr, &after, sizeof(after), NB_COUNT_MSR(0)), sizeof(after));
	EXPECT_LT(after, near_top);
}

/* CPU 0 cannot go offline, so it takes a second node. */
TEST_F(nb, owner_goes_offline)
{
	int owner = next_cpu(0, false), heir = owner < 0 ? -1 : next_cpu(owner, true);
	uint64_t before;
	char *buffer;
	int fd;

	if (heir < 0)
		SKIP(return, "needs a second node with two CPUs");

	/* Make sure of who owns the node's counters. */
	for (int cpu = heir; cpu >= 0; cpu = next_cpu(cpu, true)) {
		if (!set_online(cpu, false))
			SKIP(return, "no CPU hotplug");
		ASSERT_TRUE(set_online(cpu, true));
	}

	buffer = buffer_on(_metadata, heir);
	fd = open_nb(owner, -1);
	EXPECT_ONE_SWEEP(count_sweep(fd, buffer));
	before = read_event(fd).count;

	self->offlined = owner;
	ASSERT_TRUE(set_online(owner, false));
	EXPECT_GE(read_event(fd).count, before);
	EXPECT_LT(read_event(fd).count, before + LINES);
	EXPECT_ONE_SWEEP(count_sweep(fd, buffer));

	ASSERT_TRUE(set_online(owner, true));
	EXPECT_ONE_SWEEP(count_sweep(fd, buffer));
}

TEST_F(nb, named_events_are_northbridge_events)
{
	DIR *names = opendir(PMU_DEVICES "/amd_nb/events");
	struct perf_event_attr attr = nb_attr();
	bool has_dram_accesses = false;
	struct dirent *name;

	ASSERT_NE(names, NULL);
	while ((name = readdir(names))) {
		unsigned long long code, umask;
		FILE *file;

		/* A scale or a unit is not an event. */
		if (strchr(name->d_name, '.'))
			continue;

		file = fdopen(openat(dirfd(names), name->d_name, O_RDONLY), "r");
		ASSERT_EQ(fscanf(file, "event=%llx,umask=%llx", &code, &umask), 2);
		fclose(file);
		EXPECT_EQ(code & 0xe0, 0xe0);

		attr.config = (code >> 8) << 32 | umask << 8 | (code & 0xff);
		EXPECT_EQ(close(open_event(&attr, -1, 0, -1)), 0);
		if (!strcmp(name->d_name, "dram_accesses"))
			has_dram_accesses = attr.config == DRAM_ACCESSES;
	}
	/* Later models have no such event. */
	EXPECT_EQ(has_dram_accesses, cpu_model() <= 0x1f);
}

TEST_HARNESS_MAIN
