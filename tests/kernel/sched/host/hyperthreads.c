// SPDX-License-Identifier: GPL-2.0
/*
 * Add and delete the same random groups with both schedulers, under the HT workaround.
 * Prints the groups that mainline placed, and those that ours refused or put elsewhere.
 */
#include <stdio.h>

#include "scheduler.h"

#define ROUNDS		20000
#define STEPS		40
#define GROUPS		6
#define MOST_MEMBERS	3

static const struct scheduler *const both[] = { &stock, &patched };
static int members[GROUPS];
static bool running[GROUPS];
static long placed, refused, elsewhere;

/* Sandy Bridge's masks, now and then less the counters that the sibling thread takes away. */
static uint64_t random_mask(void)
{
	static const uint64_t masks[] = {
		0xf, 0xf, 0xf, 0x2, 0x4, 0x8, 0x10000000f, 0x20000000f, 0x400000000,
	};
	uint64_t mask = masks[random_below(sizeof(masks) / sizeof(*masks))];

	return random_below(3) ? mask : mask & ~(uint64_t)random_below(16);
}

static void begin_round(void)
{
	for (int group = 0; group < GROUPS; group++) {
		running[group] = false;
		members[group] = 1 + random_below(MOST_MEMBERS);
		for (int i = 0; i < members[group]; i++) {
			uint64_t mask = random_mask();

			stock.define(group, i, mask, false);
			patched.define(group, i, mask, false);
		}
	}
	stock.reset(4, false);
	patched.reset(4, false);
}

static bool same_counters(void)
{
	for (int group = 0; group < GROUPS; group++) {
		for (int i = 0; i < members[group]; i++) {
			if (stock.counter(group, i) != patched.counter(group, i))
				return false;
		}
	}
	return true;
}

/* Returns false once the two have come apart, as when ours places a group that mainline cannot. */
static bool take_step(void)
{
	int group = random_below(GROUPS);
	bool limited = random_below(2), fits[2] = {};

	for (int side = 0; side < 2; side++) {
		both[side]->work_around_ht(limited);
		for (int i = 0; running[group] && i < members[group]; i++)
			both[side]->delete(group, i);
		if (!running[group])
			fits[side] = both[side]->add_group(group, 0, members[group]);
	}

	running[group] = fits[0];
	placed += fits[0];
	refused += fits[0] && !fits[1];
	elsewhere += fits[0] && fits[1] && !same_counters();
	return fits[0] == fits[1] && same_counters();
}

int main(void)
{
	for (int round = 0; round < ROUNDS; round++) {
		begin_round();
		for (int step = 0; step < STEPS && take_step(); step++)
			;
	}
	printf("%ld %ld %ld\n", placed, refused, elsewhere);
	return 0;
}
