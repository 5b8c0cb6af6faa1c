// SPDX-License-Identifier: GPL-2.0
/*
 * differential SEED MOST_PRECISE <LIST: try random groups of the events that "perf list --details"
 * gives. One seed gives the same groups on any kernel, so two kernels' output can be compared.
 *
 * A line is "alone", "crowd" or "turns", a figure, and then each event's code. For a lone group,
 * the figure says whether it ran, and each code has its count or "refused". For a crowd of groups
 * on both CPUs, which are switched on and off, it is how many were running, summed over all steps.
 * For groups that take turns, it is the sum of their shares of the time and the least share, in
 * percent, with a slash between them.
 */
#include <sys/ioctl.h>

#include "open-event.h"
#include "rotation.h"

#define DEVICES		"/sys/bus/event_source/devices/"
#define MAX_EVENTS	2048
#define MOST_MEMBERS	7
#define LONE_GROUPS	300
#define TRIES		4
#define CROWDS		60
#define CROWD		6
#define STEPS		20
#define QUEUES		20
#define QUEUE		10
#define ROTATIONS	60

/* By the CPU that can count them */
static struct perf_event_attr events[2][MAX_EVENTS];
static int nr_events[2], most_precise;

static bool read_line(char line[static 64], const char *pmu, const char *folder, const char *name)
{
	char path[256];
	FILE *file;
	bool found;

	snprintf(path, sizeof(path), DEVICES "%.20s/%s%.60s", pmu, folder, name);
	file = fopen(path, "r");
	found = file && fgets(line, 64, file);
	if (file)
		fclose(file);
	return found;
}

/* A format is like "config:0-7,32-35". Terms that have none, such as the period, do not matter. */
static void set_term(struct perf_event_attr *attr, const char *pmu, char *term)
{
	const char *name = strsep(&term, "=");
	uint64_t value = term ? strtoull(term, NULL, 0) : 1;
	char format[64], *ranges = format;
	__u64 *field;

	if (!read_line(format, pmu, "format/", name))
		return;
	field = strcmp(strsep(&ranges, ":"), "config") ? &attr->config1 : &attr->config;
	while (ranges) {
		int low, high;

		if (sscanf(strsep(&ranges, ","), "%d-%d", &low, &high) < 2)
			high = low;
		for (int bit = low; bit <= high; bit++, value >>= 1)
			*field |= (value & 1) << bit;
	}
}

static void read_events(void)
{
	char line[512], pmu[32], terms[400], type[64];

	while (fgets(line, sizeof(line), stdin)) {
		struct perf_event_attr attr = {};

		if (sscanf(line, " %31[a-z_]/%399[^/]/", pmu, terms) != 2 || !strchr(terms, '=') ||
		    strncmp(pmu, "cpu", 3) || !read_line(type, pmu, "", "type"))
			continue;
		attr.type = atoi(type);
		for (char *rest = terms; rest;)
			set_term(&attr, pmu, strsep(&rest, ","));
		if (!attr.config)
			continue;
		if (strcmp(pmu, "cpu_atom") && nr_events[0] < MAX_EVENTS)
			events[0][nr_events[0]++] = attr;
		if (strcmp(pmu, "cpu_core") && nr_events[1] < MAX_EVENTS)
			events[1][nr_events[1]++] = attr;
	}
	if (nr_events[0] < 50 || nr_events[1] < 50)
		errx(1, "the list has only %d and %d events", nr_events[0], nr_events[1]);
}

struct group {
	int size;
	struct perf_event_attr attr[MOST_MEMBERS];
	int fd[MOST_MEMBERS];
	int leader;
};

static void open_group(struct group *group, int most_members, pid_t pid, int cpu)
{
	group->size = 1 + random() % most_members;
	group->leader = -1;
	for (int i = 0; i < group->size; i++) {
		struct perf_event_attr *attr = &group->attr[i];

		*attr = events[cpu][random() % nr_events[cpu]];
		attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
		attr->exclude_kernel = 1;
		attr->disabled = group->leader < 0;
		if (random() % 6 == 0) {
			attr->precise_ip = most_precise;
			attr->sample_period = BIT(30);
		}
		group->fd[i] = try_event(*attr, pid, cpu, group->leader);
		if (group->leader < 0)
			group->leader = group->fd[i];
	}
}

static void close_group(struct group *group)
{
	for (int i = group->size - 1; i >= 0; i--)
		close(group->fd[i]);
}

struct reading {
	uint64_t count, enabled, running;
};

/* All zero for an event that was refused */
static struct reading take_reading(int fd)
{
	struct reading reading = {};

	return read(fd, &reading, sizeof(reading)) > 0 ? reading : (struct reading){};
}

static void print_code(const struct perf_event_attr *attr)
{
	printf(" r%llx%s", attr->config, attr->precise_ip ? ":p" : "");
}

ASMLOOP(work_loop, "mov (%r8), %rax; mov %rax, 8(%r8); addsd %xmm0, %xmm0;"
		   "call 1f; jmp 2f; 1: ret; 2:");

static void try_alone(void)
{
	static uint64_t memory[2];
	uint64_t least[MOST_MEMBERS];
	int cpu = random() % 2;
	struct group group;

	pin(cpu);
	open_group(&group, MOST_MEMBERS, 0, cpu);

	/* The first try warms the caches, and an interrupt on either CPU can disturb another. */
	for (int try = 0; try < TRIES; try++) {
		ioctl(group.leader, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
		ioctl(group.leader, PERF_EVENT_IOC_ENABLE, 0);
		work_loop(2000, memory);
		ioctl(group.leader, PERF_EVENT_IOC_DISABLE, 0);
		for (int i = 0; i < group.size; i++) {
			uint64_t count = take_reading(group.fd[i]).count;

			if (!try || count < least[i])
				least[i] = count;
		}
	}

	printf("alone %d", take_reading(group.leader).running > 0);
	for (int i = 0; i < group.size; i++) {
		print_code(&group.attr[i]);
		if (group.fd[i] < 0)
			printf("=refused");
		else
			printf("=%lu", least[i]);
	}
	putchar('\n');
	close_group(&group);
}

static void print_and_close(struct group *groups, int n)
{
	for (struct group *group = groups; group < groups + n; group++) {
		for (int i = 0; i < group->size; i++)
			print_code(&group->attr[i]);
		close_group(group);
	}
	putchar('\n');
}

static void try_crowd(void)
{
	struct group groups[CROWD];
	int running = 0;

	for (int i = 0; i < CROWD; i++)
		open_group(&groups[i], 4, -1, random() % 2);
	for (int step = 0; step < STEPS; step++) {
		int leader = groups[random() % CROWD].leader;

		ioctl(leader, random() % 3 ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
		for (int i = 0; i < CROWD; i++) {
			uint64_t before = take_reading(groups[i].leader).running;

			running += take_reading(groups[i].leader).running > before;
		}
	}
	printf("crowd %d", running);
	print_and_close(groups, CROWD);
}

static void try_turns(void)
{
	struct reading before[QUEUE];
	struct group groups[QUEUE];
	int sum = 0, least = 100;

	for (int i = 0; i < QUEUE; i++)
		open_group(&groups[i], 4, -1, i % 2);
	for (int i = 0; i < QUEUE; i++)
		ioctl(groups[i].leader, PERF_EVENT_IOC_ENABLE, 0);
	for (int i = 0; i < QUEUE; i++)
		before[i] = take_reading(groups[i].leader);
	usleep(ROTATIONS * 1000);

	for (int i = 0; i < QUEUE; i++) {
		struct reading after = take_reading(groups[i].leader);
		int share;

		if (!after.enabled)
			continue;
		share = 100 * (after.running - before[i].running) /
			(after.enabled - before[i].enabled);
		sum += share;
		least = share < least ? share : least;
	}
	printf("turns %d/%d", sum, least);
	print_and_close(groups, QUEUE);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: differential SEED MOST_PRECISE <LIST");
	srandom(atoi(argv[1]));
	most_precise = atoi(argv[2]);
	read_events();

	rotate_every(1);
	for (int i = 0; i < QUEUES; i++)
		try_turns();

	/* With no rotation, the operations alone decide which groups run. */
	rotate_every(1000000);
	usleep(10000);
	for (int i = 0; i < LONE_GROUPS; i++)
		try_alone();
	for (int i = 0; i < CROWDS; i++)
		try_crowd();
	return 0;
}
