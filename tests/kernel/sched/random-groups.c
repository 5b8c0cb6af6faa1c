// SPDX-License-Identifier: GPL-2.0
/*
 * random-groups SEED: switch random groups of Sandy Bridge's events on and off, on the two
 * threads of one core. Prints how many groups were running, added up over all steps.
 *
 * The multiplexing timer is out of the way, so that one kernel always gives the same sum.
 * A group does not count in a step where the kernel has let it be corrupted or misplaced.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "model.h"
#include "open-event.h"

#define ROUNDS		150
#define STEPS		30
#define GROUPS		6
#define MOST_MEMBERS	3

static const struct kind {
	uint64_t config;
	/* The general counters that can count it */
	unsigned int counters;
	bool corrupts;
} kinds[] = {
	{ 0x00c0, 0xf }, { 0x003c, 0xf }, { 0x00c4, 0xf }, { 0x00c5, 0xf }, { 0x0148, 0x4 },
	{ 0x81d0, 0xf, true }, { 0x82d0, 0xf, true },
};

static struct group {
	int cpu, size;
	struct {
		const struct kind *kind;
		int fd;
		struct perf_event_mmap_page *page;
	} members[MOST_MEMBERS];
} groups[GROUPS];

static void open_group(struct group *group)
{
	group->cpu = random() % 2;
	group->size = 0;
	for (int left = 1 + random() % MOST_MEMBERS; left; left--) {
		const struct kind *kind = &kinds[random() % ARRAY_SIZE(kinds)];
		struct perf_event_attr attr = {
			.type = PERF_TYPE_RAW,
			.config = kind->config,
			.disabled = !group->size,
		};
		int fd = try_event(attr, -1, group->cpu, group->size ? group->members[0].fd : -1);

		if (fd < 0)
			continue;
		group->members[group->size].kind = kind;
		group->members[group->size].fd = fd;
		group->members[group->size++].page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0);
	}
}

static void close_group(struct group *group)
{
	while (group->size--) {
		munmap(group->members[group->size].page, 4096);
		close(group->members[group->size].fd);
	}
}

/* The general counter of a member, as a mask */
static unsigned int counter_of(const struct group *group, int i)
{
	unsigned int index = group->members[i].page->index;

	return index && index <= 4 ? 1 << (index - 1) : 0;
}

static int count_running(void)
{
	unsigned int corrupted[2] = {};
	int running = 0;

	for (struct group *group = groups; group < groups + GROUPS; group++) {
		for (int i = 0; i < group->size; i++) {
			if (group->members[i].kind->corrupts)
				corrupted[!group->cpu] |= counter_of(group, i);
		}
	}

	for (struct group *group = groups; group < groups + GROUPS; group++) {
		bool sound = group->members[0].page->index;

		for (int i = 0; i < group->size; i++) {
			unsigned int allowed = group->members[i].kind->counters;

			sound &= !(counter_of(group, i) & (corrupted[group->cpu] | ~allowed));
		}
		running += sound;
	}
	return running;
}

int main(int argc, char **argv)
{
	long sum = 0;

	if (argc != 2)
		errx(2, "usage: random-groups SEED");
	srandom(atoi(argv[1]));
	write_file("/sys/bus/event_source/devices/cpu/perf_event_mux_interval_ms", "1000000");

	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < GROUPS; i++)
			open_group(&groups[i]);
		for (int step = 0; step < STEPS; step++) {
			int leader = groups[random() % GROUPS].members[0].fd;
			bool on = random() % 3;

			ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
			sum += count_running();
		}
		for (int i = 0; i < GROUPS; i++)
			close_group(&groups[i]);
	}
	printf("total %ld groups that ran\n", sum);
	return 0;
}
