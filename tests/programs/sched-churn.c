// SPDX-License-Identifier: GPL-2.0
/*
 * sched-churn EVENT...: open, map, switch and close these raw events at random, on two CPUs.
 * The model reports any event that lands where it cannot count. Prints how many did count.
 */
#include <err.h>
#include <errno.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#define SLOTS	24
#define STEPS	4000

/* Far more than a run can count, and far less than a counter that was set up wrongly reads. */
#define ABSURD	1000000000000

static struct slot {
	int fd;
	int cpu;
	void *page;
} slots[SLOTS];

static int counted;

static int one_in(int n)
{
	return !(random() % n);
}

static void open_slot(struct slot *slot, uint64_t config)
{
	struct slot *leader = &slots[random() % SLOTS];
	int grouped = leader->fd && one_in(2);
	struct perf_event_attr attr = {
		.size		= sizeof(attr),
		.type		= PERF_TYPE_RAW,
		.config		= config,
		.config1	= one_in(8),
		.disabled	= one_in(8),
		.pinned		= !grouped && one_in(4),
		.sample_period	= one_in(4) ? 100000 : 0,
	};

	slot->cpu = grouped ? leader->cpu : (int)(random() % 3) - 1;
	slot->fd = syscall(SYS_perf_event_open, &attr, slot->cpu < 0 ? 0 : -1, slot->cpu,
			   grouped ? leader->fd : -1, 0);
	if (slot->fd < 0) {
		if (!grouped || errno != EINVAL)
			err(1, "event %#lx", config);
		slot->fd = 0;
	} else if (one_in(4)) {
		slot->page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, slot->fd, 0);
	}
}

static void close_slot(struct slot *slot)
{
	uint64_t count;

	if (read(slot->fd, &count, sizeof(count)) == sizeof(count)) {
		if (count > ABSURD)
			errx(1, "an event reads %lu", count);
		counted += count > 0;
	}
	if (slot->page)
		munmap(slot->page, getpagesize());
	close(slot->fd);
	*slot = (struct slot){};
}

static void go_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "name some events");

	for (int step = 0; step < STEPS; step++) {
		struct slot *slot = &slots[random() % SLOTS];

		if (!slot->fd)
			open_slot(slot, strtoull(argv[1 + random() % (argc - 1)], NULL, 16));
		else if (one_in(2))
			close_slot(slot);
		else if (one_in(4))
			go_to_cpu(one_in(2));
		else
			ioctl(slot->fd, one_in(3) ? PERF_EVENT_IOC_DISABLE : PERF_EVENT_IOC_ENABLE);
	}
	printf("%d\n", counted);
	return 0;
}
