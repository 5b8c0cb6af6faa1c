// SPDX-License-Identifier: GPL-2.0
/* compare stock|patched: what that scheduler does with cases that no guest can show. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "scheduler.h"

#define FIXED(n)	(1ULL << (32 + (n)))
#define BTS		FIXED(15)
#define ZEN_PAIR	0x15
#define ZEN_SINGLE	0x3f

static const struct scheduler *scheduler;

static void try_group(const char *name, int nr_general, const uint64_t *masks)
{
	int n;

	scheduler->reset(nr_general, false);
	for (n = 0; masks[n]; n++)
		scheduler->define(0, n, masks[n], false);
	printf("%s: %s\n", name, scheduler->add_group(0, 0, n) ? "placed" : "refused");
}

/* Keep trying three pairs beside a single event, and then try another single. */
static void fail_transactions(void)
{
	const int failures = 1000;
	int *pairs = scheduler->pair_count();

	scheduler->reset(6, true);
	for (int i = 0; i < 5; i++)
		scheduler->define(0, i, i < 3 ? ZEN_PAIR : ZEN_SINGLE, i < 3);
	scheduler->add_group(0, 3, 1);

	for (int i = 0; i < failures; i++)
		scheduler->add_group(0, 0, 3);

	printf("pairs lost per failure: %d\n", pairs ? -*pairs / failures : 0);
	/* Go on at that rate to where the count is about to wrap. */
	if (pairs)
		*pairs = INT_MIN + 6;
	printf("after many failures: %s\n", scheduler->add_group(0, 4, 1) ? "placed" : "refused");
}

/* A branch event is for BTS only while its period is 1. */
static void leave_bts(void)
{
	scheduler->reset(4, false);
	scheduler->define(0, 0, BTS, false);
	scheduler->add_group(0, 0, 1);
	scheduler->delete(0, 0);
	scheduler->constrain(0, 0, 0xf);
	scheduler->add_group(0, 0, 1);
	printf("counter after BTS: %d\n", scheduler->counter(0, 0));
}

int main(int argc, char **argv)
{
	scheduler = argc > 1 && !strcmp(argv[1], "stock") ? &stock : &patched;

	try_group("Family 15h", 6, (uint64_t []){ 0x09, 0x07, 0x07, 0x07, 0x3f, 0x3f, 0 });
	try_group("Gracemont with PEBS", 6,
		  (uint64_t []){ 0x3, FIXED(0) | 0x1, FIXED(0) | 0x1, 0 });
	try_group("E-core with ACR", 8,
		  (uint64_t []){ FIXED(0) | 0x3, 0xfc, 0xfc, 0xfc, 0xfc, 0xfc, 0xfc,
				 FIXED(0) | 0xfc, 0 });
	leave_bts();
	fail_transactions();
	return 0;
}
