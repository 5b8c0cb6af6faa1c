// SPDX-License-Identifier: GPL-2.0
/* model-work KIND AMOUNT: workloads for measuring the emulator. */
#include "model.h"

#define WORDS 1000

static int compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Ordinary code: calls, the C library, the heap, and branches on data. */
static void mixed(void)
{
	static char *words[WORDS];

	for (int i = 0; i < WORDS; i++)
		if (asprintf(&words[i], "%lx", random()) < 0)
			err(1, "asprintf");
	qsort(words, WORDS, sizeof(*words), compare);
	for (int i = 0; i < WORDS; i++)
		free(words[i]);
}

/* The worst case for counting: blocks of two instructions. */
static void tight(void)
{
	empty_loop(1000000, NULL);
}

/* The worst case for the caches: a load or a store in every other instruction. */
static void memory(void)
{
	static volatile uint64_t table[MIB / 8];

	for (int i = 1; i < ARRAY_SIZE(table); i++)
		table[i] += table[i - 1];
}

/* Loads that miss every cache */
static void cold(void)
{
	load_lines(16 * MIB / 64, map_memory(16 * MIB, MAP_POPULATE));
}

/* A million loads and as many branches, at one pace */
ASMLOOP(load_loop, "mov (%r8), %rax");

static void steady(void)
{
	load_loop(1000000, &subject);
}

/* Changes of privilege level */
static void calls(void)
{
	for (int i = 0; i < 1000; i++)
		getppid();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = {
		{ "mixed", mixed },
		{ "tight", tight },
		{ "memory", memory },
		{ "cold", cold },
		{ "steady", steady },
		{ "syscalls", calls },
	};

	for (int i = 0; argc == 3 && i < ARRAY_SIZE(kinds); i++) {
		if (strcmp(argv[1], kinds[i].name))
			continue;
		for (int amount = atoi(argv[2]); amount > 0; amount--)
			kinds[i].run();
		return 0;
	}
	errx(1, "usage: model-work mixed|tight|memory|cold|steady|syscalls AMOUNT");
}
