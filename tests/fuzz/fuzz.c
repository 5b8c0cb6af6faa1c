// SPDX-License-Identifier: GPL-2.0
/*
 * fuzz SEED OPERATIONS [user]: random operations on the core, northbridge and C-box PMUs.
 *
 * It fails on an impossible count: one that goes down, rises faster than time
 * allows, or is not that of a known loop. Warnings, MSR faults and the model's
 * violations are for perf-vm to find. The same seed gives the same operations;
 * when the timers fire is up to the machine.
 */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "fuzz-events.h"
#include "rdpmc.h"
#include "open-event.h"

#define NR_SLOTS	24
#define MAPPED_BYTES	(2 * 4096)
#define NOBODY		65534
#define NO_CGROUP	0
#define MSR_OF_NO_CPU	0x40000fff
/* No event counts this much in a nanosecond, on all CPUs together. */
#define MAX_RATE	1000
/* The user instructions between two read()s, besides the loop that is measured. */
#define MAX_OVERHEAD	500

struct slot {
	int fd;
	struct perf_event_attr attr;
	int pid, cpu;
	/* Counts from 1 in cgroups[]. Only a CPU-wide event has one. */
	unsigned int cgroup;
	/* The number of the operation that opened the group's leader. */
	long group;
	bool leads;
	/* A throttled member stops its whole group, whose time runs on. */
	bool group_samples;
	/* Its times do not show that the task has been on the other core type. */
	bool own_time;
	bool found_wrong;
	uint64_t opened_at, count;
	struct perf_event_mmap_page *page;
};

struct reading {
	uint64_t count, enabled, running;
};

static struct slot slots[NR_SLOTS];
static uint64_t seed;
static long operation, nr_opened, nr_in_cgroups, nr_risen, nr_exact, nr_wrong;
static unsigned int nr_cpus, nr_slots = NR_SLOTS, percent_sampling = 70, percent_equal = 10;
static bool privileged;
/* An event counts for its cgroup and those below. */
static const char * const cgroups[] = {
	"/sys/fs/cgroup", "/sys/fs/cgroup/a", "/sys/fs/cgroup/a/below", "/sys/fs/cgroup/b",
};

/* A task with events of its own, which takes turns with this one on its CPU */
static pid_t partner;
static int to_partner[2], from_partner[2];

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static bool is_core_event(const struct perf_event_attr *attr)
{
	return attr->type != PERF_TYPE_SOFTWARE && attr->type != northbridge && attr->type != cbox;
}

static void choose_event(struct slot *slot)
{
	struct perf_event_attr *attr = &slot->attr;

	slot->own_time = one_in(10);
	if (slot->own_time)
		set_time_on_pmu(attr);
	attr->disabled = one_in(5);
	attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	slot->pid = privileged && one_in(4) ? -1 : 0;
	slot->cpu = slot->pid < 0 || one_in(3) ? (int)below(nr_cpus) : -1;
	if (slot->pid < 0 && one_in(2))
		slot->cgroup = 1 + below(ARRAY_SIZE(cgroups));

	if (one_in(12)) {
		attr->type = PERF_TYPE_SOFTWARE;
		attr->config = PERF_COUNT_SW_PAGE_FAULTS;
		attr->exclude_kernel = 1;
	} else if (northbridge && one_in(privileged ? 4 : 40)) {
		attr->type = northbridge;
		attr->config = AMD_DRAM_ACCESSES;
		slot->pid = -1;
		slot->cpu = below(nr_cpus);
	} else if (cbox && one_in(privileged ? 4 : 40)) {
		choose_cbox_event(attr);
		slot->pid = -1;
		slot->cpu = below(nr_cpus);
	} else {
		choose_core_event(attr, below(100) < percent_sampling, privileged);
	}
}

static void make_leader(struct slot *slot)
{
	struct perf_event_attr *attr = &slot->attr;

	slot->leads = true;
	slot->group = operation;
	attr->inherit = !slot->pid && one_in(4);
	attr->pinned = one_in(12);
	attr->exclusive = attr->config == INTEL_PREC_DIST ? !one_in(4) : one_in(30);
	if (one_in(4))
		attr->read_format |= PERF_FORMAT_GROUP;
}

static void make_sibling(struct slot *slot, const struct slot *leader)
{
	slot->pid = leader->pid;
	slot->cpu = leader->cpu;
	slot->cgroup = leader->cgroup;
	slot->group = leader->group;
	slot->group_samples = leader->group_samples;
	slot->attr.inherit = leader->attr.inherit;
	if (is_core_event(&slot->attr) && is_core_event(&leader->attr) && !one_in(20))
		slot->attr.type = leader->attr.type;
}

static int open_slot(struct slot *slot, int leader)
{
	int cgroup, fd;

	if (slot->cgroup == NO_CGROUP)
		return try_event(slot->attr, slot->pid, slot->cpu, leader);

	cgroup = open(cgroups[slot->cgroup - 1], O_RDONLY);
	if (cgroup < 0)
		err(2, "%s", cgroups[slot->cgroup - 1]);
	slot->attr.size = sizeof(slot->attr);
	fd = syscall(SYS_perf_event_open, &slot->attr, cgroup, slot->cpu, leader,
		     PERF_FLAG_PID_CGROUP);
	close(cgroup);
	nr_in_cgroups += fd >= 0;
	return fd;
}

/* Counting events that are equal share a counter, whichever context they are in. */
static void make_equal(struct perf_event_attr *attr, const struct slot *other)
{
	if (other->fd < 0 || !is_core_event(attr) || !is_core_event(&other->attr) ||
	    attr->sample_period)
		return;

	attr->type = other->attr.type;
	attr->config = other->attr.config;
	attr->config1 = other->attr.config1;
	attr->config2 = 0;
	attr->precise_ip = 0;
	attr->exclude_kernel = other->attr.exclude_kernel;
}

static void fill_slot(struct slot *slot)
{
	struct slot *leader = &slots[below(nr_slots)];

	if (leader->fd < 0 || !leader->leads || one_in(percent_sampling ? 6 : 2))
		leader = NULL;

	*slot = (struct slot){ .fd = -1, .opened_at = now() };
	choose_event(slot);
	if (below(100) < percent_equal)
		make_equal(&slot->attr, &slots[below(nr_slots)]);
	if (leader)
		make_sibling(slot, leader);
	else
		make_leader(slot);

	slot->fd = open_slot(slot, leader ? leader->fd : -1);
	if (slot->fd < 0)
		return;
	nr_opened++;
	for (int i = 0; i < NR_SLOTS && slot->attr.sample_period; i++)
		slots[i].group_samples |= slots[i].group == slot->group;
}

static void unmap_event(struct slot *slot)
{
	if (slot->page)
		munmap(slot->page, MAPPED_BYTES);
	slot->page = NULL;
}

static void close_event(struct slot *slot)
{
	unmap_event(slot);
	close(slot->fd);
	slot->fd = -1;
}

static void map_event(struct slot *slot)
{
	int protection = one_in(2) ? PROT_READ : PROT_READ | PROT_WRITE;

	unmap_event(slot);
	slot->page = mmap(NULL, MAPPED_BYTES, protection, MAP_SHARED, slot->fd, 0);
	if (slot->page == MAP_FAILED)
		slot->page = NULL;
}

/* Each event is reported once, and the run goes on: there may be more to find. */
static void report(struct slot *slot, const char *what, uint64_t got, uint64_t wanted)
{
	const struct perf_event_attr *attr = &slot->attr;

	if (slot->found_wrong)
		return;
	slot->found_wrong = true;
	nr_wrong++;
	printf("impossible count: %s: %lu against %lu", what, got, wanted);
	printf(" (config %#llx, %#llx, %#llx, period %llu, precise %d; seed %lu, operation %ld)\n",
	       attr->config, attr->config1, attr->config2, attr->sample_period, attr->precise_ip,
	       seed, operation);
}

static void judge(struct slot *slot, uint64_t count, bool by_rdpmc)
{
	if (count / MAX_RATE > now() - slot->opened_at)
		report(slot, by_rdpmc ? "RDPMC leaps" : "read() leaps", count, slot->count);
	else if (count < slot->count)
		report(slot, by_rdpmc ? "RDPMC goes down" : "read() goes down", count, slot->count);
	nr_risen += count > slot->count;
	slot->count = count;
}

static bool take_reading(struct slot *slot, struct reading *reading)
{
	uint64_t values[3 + NR_SLOTS];

	if (read(slot->fd, values, sizeof(values)) <= 0)
		return false;
	reading->count = values[slot->attr.read_format & PERF_FORMAT_GROUP ? 3 : 0];
	reading->enabled = values[1];
	reading->running = values[2];
	return true;
}

static void read_event(struct slot *slot)
{
	struct reading reading;

	if (!take_reading(slot, &reading))
		return;
	judge(slot, reading.count, false);

	/* The kernel fetches the two times without a lock, so one reading can be torn. */
	if (reading.running > reading.enabled && take_reading(slot, &reading) &&
	    reading.running > reading.enabled)
		report(slot, "it ran for longer than it was enabled", reading.running,
		       reading.enabled);
}

static void read_in_user_space(struct slot *slot)
{
	uint64_t count;

	/* Only an event of this thread alone is read this way, and no Topdown metric or slots. */
	if (slot->pid || slot->attr.inherit || slot->attr.config == INTEL_SLOTS ||
	    slot->attr.config == INTEL_RETIRING)
		return;
	if (read_user_page(slot->page, &count))
		judge(slot, count, true);
}

static void visit_partner(void)
{
	char byte = 0;

	if (write(to_partner[1], &byte, 1) != 1 || read(from_partner[0], &byte, 1) != 1)
		errx(1, "seed %lu, operation %ld: the partner has ended", seed, operation);
	nr_wrong += byte;
}

static bool is_exact(const struct slot *slot)
{
	return slot->fd >= 0 && count_per_round(&slot->attr) && !slot->pid &&
	       !slot->group_samples && !slot->own_time;
}

/* Few events have a known count, so take the next that has. */
static struct slot *prefer_exact(struct slot *slot)
{
	for (int i = 0; i < nr_slots; i++) {
		struct slot *next = &slots[(slot - slots + i) % nr_slots];

		if (is_exact(next))
			return next;
	}
	return slot;
}

/* An event of this thread that was on the PMU throughout a loop has counted that loop. */
static void measure_loop(struct slot *chosen)
{
	struct slot *slot = prefer_exact(chosen);
	unsigned int rounds = 1 + below(4000);
	uint64_t counted, due = rounds * count_per_round(&slot->attr);
	struct reading before, after;
	bool judged = is_exact(slot) && take_reading(slot, &before);

	spin(rounds);
	if (partner && one_in(8))
		visit_partner();
	if (!judged || !take_reading(slot, &after) || after.running == before.running ||
	    after.running - before.running != after.enabled - before.enabled)
		return;

	counted = after.count - before.count;
	if (counted < due || (slot->attr.exclude_kernel && counted > due + MAX_OVERHEAD))
		report(slot, "a loop is miscounted", counted, due);
	nr_exact++;
}

/* It counts instructions and branches on each core type, and measures a loop at each visit. */
static void start_partner(void)
{
	const uint64_t branches = __builtin_cpu_is("amd") ? AMD_BRANCHES : INTEL_BRANCHES;
	const unsigned int nr_events = 2 * nr_core_types;
	char byte;

	if (pipe(to_partner) || pipe(from_partner))
		err(2, "pipe");
	partner = fork();
	if (partner) {
		close(from_partner[1]);
		return;
	}

	close(to_partner[1]);
	for (unsigned int i = 0; i < nr_events; i++) {
		slots[i].attr = (struct perf_event_attr){
			.type		= core_types[i / 2],
			.config		= i % 2 ? branches : INSTRUCTIONS,
			.read_format	= PERF_FORMAT_TOTAL_TIME_ENABLED |
					  PERF_FORMAT_TOTAL_TIME_RUNNING,
			.exclude_kernel	= 1,
		};
		slots[i].opened_at = now();
		slots[i].fd = try_event(slots[i].attr, 0, -1, -1);
	}
	while (read(to_partner[0], &byte, 1) == 1) {
		struct slot *slot = &slots[below(nr_events)];

		nr_wrong = 0;
		read_event(slot);
		measure_loop(slot);
		byte = nr_wrong;
		if (write(from_partner[1], &byte, 1) != 1)
			break;
	}
	_exit(0);
}

static void enable_event(struct slot *slot)
{
	ioctl(slot->fd, PERF_EVENT_IOC_ENABLE, one_in(2) ? PERF_IOC_FLAG_GROUP : 0);
}

static void disable_event(struct slot *slot)
{
	ioctl(slot->fd, PERF_EVENT_IOC_DISABLE, one_in(4) ? PERF_IOC_FLAG_GROUP : 0);
}

/* The event disables itself after so many samples. */
static void refresh_event(struct slot *slot)
{
	ioctl(slot->fd, PERF_EVENT_IOC_REFRESH, 1 + below(3));
}

static void reset_event(struct slot *slot)
{
	if (!ioctl(slot->fd, PERF_EVENT_IOC_RESET, 0))
		slot->count = 0;
}

static void change_period(struct slot *slot)
{
	uint64_t period = slot->attr.freq ? 50 : random_period();

	ioctl(slot->fd, PERF_EVENT_IOC_PERIOD, &period);
}

static void fork_child(struct slot *unused)
{
	unsigned int rounds = 1 + below(20000);
	pid_t child = fork();

	if (!child) {
		spin(rounds);
		_exit(0);
	}
	if (child > 0)
		waitpid(child, NULL, 0);
}

static void migrate(struct slot *unused)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(below(nr_cpus), &set);
	sched_setaffinity(0, sizeof(set), &set);
	sched_setaffinity(partner, sizeof(set), &set);
}

/* A crowded PMU tries the scheduler, and a quiet one lets more counts be checked. */
static void change_load(struct slot *unused)
{
	static const unsigned int sizes[] = { 3, 6, 12, NR_SLOTS }, shares[] = { 0, 10, 70, 95 };

	nr_slots = ONE_OF(sizes);
	percent_sampling = ONE_OF(shares);
	percent_equal = ONE_OF(shares);
	for (int i = nr_slots; i < NR_SLOTS; i++) {
		if (slots[i].fd >= 0)
			close_event(&slots[i]);
	}
}

static bool write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;

	close(fd);
	return written;
}

static void replug_cpu(struct slot *unused)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online", below(nr_cpus));
	if (write_file(path, "0") && !write_file(path, "1"))
		err(1, "seed %lu, operation %ld: %s", seed, operation, path);
}

/* While the two tasks are in different cgroups, each switch between them changes the events. */
static void change_cgroup(struct slot *unused)
{
	char path[64], task[16];

	snprintf(path, sizeof(path), "%s/cgroup.procs", ONE_OF(cgroups));
	snprintf(task, sizeof(task), "%d", one_in(2) ? partner : 0);
	if (!write_file(path, task))
		err(1, "%s", path);
}

static void switch_watchdog(struct slot *unused)
{
	write_file("/proc/sys/kernel/nmi_watchdog", one_in(2) ? "0" : "1");
}

/* Only Skylake has this file. Without the abort, perf loses counter 3. */
static void switch_tsx_abort(struct slot *unused)
{
	write_file("/sys/bus/event_source/devices/cpu/allow_tsx_force_abort",
		   one_in(2) ? "0" : "1");
}

/* The driver cannot tell that no such MSR exists, and hands the registers over for the write. */
static void write_msr(struct slot *unused)
{
	uint64_t value = 0;
	char path[32];
	int fd;

	snprintf(path, sizeof(path), "/dev/cpu/%u/msr", below(nr_cpus));
	fd = open(path, O_WRONLY);
	if (fd >= 0 && pwrite(fd, &value, sizeof(value), MSR_OF_NO_CPU) < 0 && errno == EPERM)
		err(1, "%s", path);
	close(fd);
}

/*
 * The kernel takes a new rate only while it also limits the time spent on samples. Under KASAN a
 * sample can take 100 us, so at 10,000 a second an event that samples the kernel would hang it.
 */
static void change_throttling(struct slot *unused)
{
	static const char * const rates[] = { "250", "500", "2000" };

	write_file("/proc/sys/kernel/perf_cpu_time_max_percent", "99");
	write_file("/proc/sys/kernel/perf_event_max_sample_rate", ONE_OF(rates));
	write_file("/proc/sys/kernel/perf_cpu_time_max_percent", "0");
}

/* Stock refuses 0. */
static void change_turns(struct slot *unused)
{
	static const char * const intervals[] = { "0", "0", "1", "4" };
	glob_t files;

	if (glob("/sys/bus/event_source/devices/*/perf_event_mux_interval_ms", 0, NULL, &files))
		errx(1, "no PMU has a multiplexing interval");
	for (size_t i = 0; i < files.gl_pathc; i++) {
		int fd = open(files.gl_pathv[i], O_WRONLY);

		if (write(fd, ONE_OF(intervals), 1) < 0 && errno != EINVAL)
			err(1, "%s", files.gl_pathv[i]);
		close(fd);
	}
	globfree(&files);
}

/* Under KASAN a fork or a hotplug takes as long as hundreds of ioctls. */
static const struct {
	void (*run)(struct slot *slot);
	unsigned int weight;
	bool needs_event, needs_root;
} operations[] = {
	{ fill_slot,		2400 },
	{ close_event,		 450, .needs_event = true },
	{ enable_event,		1600, .needs_event = true },
	{ disable_event,	1000, .needs_event = true },
	{ refresh_event,	  80, .needs_event = true },
	{ reset_event,		 200, .needs_event = true },
	{ change_period,	 900, .needs_event = true },
	{ map_event,		 120, .needs_event = true },
	{ read_event,		1800, .needs_event = true },
	{ read_in_user_space,	1200, .needs_event = true },
	{ measure_loop,		1600, .needs_event = true },
	{ migrate,		  80 },
	{ fork_child,		   7 },
	{ change_load,		  10 },
	{ replug_cpu,		   3, .needs_root = true },
	{ change_cgroup,	  20, .needs_root = true },
	{ switch_watchdog,	   4, .needs_root = true },
	{ switch_tsx_abort,	  10, .needs_root = true },
	{ write_msr,		  20, .needs_root = true },
	{ change_throttling,	   3, .needs_root = true },
	{ change_turns,		   5, .needs_root = true },
};

/* Returns false for a choice that there is nothing to do for, which is not counted. */
static bool run_one(void)
{
	struct slot *slot = &slots[below(nr_slots)];
	unsigned int total = 0, pick, i;

	for (i = 0; i < ARRAY_SIZE(operations); i++)
		total += operations[i].weight;
	for (pick = below(total), i = 0; pick >= operations[i].weight; i++)
		pick -= operations[i].weight;

	if ((operations[i].needs_event && slot->fd < 0) ||
	    (operations[i].needs_root && !privileged) ||
	    (operations[i].run == fill_slot && slot->fd >= 0) ||
	    (operations[i].run == read_in_user_space && !slot->page))
		return false;
	operations[i].run(slot);
	return true;
}

int main(int argc, char **argv)
{
	struct utsname machine;
	long nr_operations;

	/* It takes CPUs offline and changes sysctls, which is nothing for a real machine. */
	uname(&machine);
	if (argc < 3 || strcmp(machine.nodename, "perf-vm"))
		errx(2, "usage, inside perf-vm: fuzz SEED OPERATIONS [user]");
	seed = strtoull(argv[1], NULL, 10);
	nr_operations = atol(argv[2]);
	privileged = argc == 3;
	random_state = 2 * seed + privileged;
	if (!privileged && setuid(NOBODY))
		err(2, "setuid");
	setlinebuf(stdout);

	nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	if (privileged) {
		change_throttling(NULL);
		for (size_t i = 1; i < ARRAY_SIZE(cgroups); i++)
			mkdir(cgroups[i], 0755);
	}
	find_pmus();
	start_partner();
	for (int i = 0; i < NR_SLOTS; i++)
		slots[i].fd = -1;

	while (operation < nr_operations)
		operation += run_one();
	printf("%s: %ld operations, %ld events opened, %ld of them for cgroups, ",
	       privileged ? "root" : "user", operation, nr_opened, nr_in_cgroups);
	printf("%ld counts rose, %ld loops measured\n", nr_risen, nr_exact);
	return nr_wrong > 0;
}
