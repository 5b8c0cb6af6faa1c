// SPDX-License-Identifier: GPL-2.0
/* model-errata ht-leak|tsx-force-abort: provoke a miscount that the driver has to avoid. */
#include "model-msr.h"

#define LOADS		0x81d0
#define TSX_FORCE_ABORT	0x10f

ASMLOOP(load_loop, "mov (%r8), %rax");

static uint64_t count(int n, uint64_t code)
{
	wrmsr(GLOBAL_CTRL, 0);
	intel_program(n, code | COUNTING, 0);
	window(GLOBAL_CTRL, BIT(n), load_loop, 10000, &msr_cpu);
	return rdmsr(INTEL_VALUE(n));
}

/* The sibling's counter 1 counts user instructions, of which an idle CPU has next to none. */
static void test_leak(void)
{
	uint64_t before;

	take_cpu(0);
	intel_program(1, INSTRUCTIONS | COUNTING, 0);
	wrmsr(GLOBAL_CTRL, BIT(1));
	take_cpu(1);
	between(10000, 10010, count(0, LOADS), "loads are right while the sibling's is idle");
	between(4990, 5010, count(1, LOADS), "half of them are lost while it runs");
	take_cpu(0);
	before = rdmsr(INTEL_VALUE(1));
	take_cpu(1);
	for (int i = 0; i < 100; i++)
		count(1, LOADS);
	take_cpu(0);
	between(500000, 550000, rdmsr(INTEL_VALUE(1)) - before, "and are counted there");
}

static void test_tsx(void)
{
	take_cpu(1);
	equals(WINDOW_INSNS + 30000, count(2, INSTRUCTIONS), "TSX leaves counter 2 alone");
	equals(0, count(3, INSTRUCTIONS), "it spoils counter 3");
	wrmsr(TSX_FORCE_ABORT, 1);
	equals(WINDOW_INSNS + 30000, count(3, INSTRUCTIONS), "unless it is made to abort");
}

int main(int argc, char **argv)
{
	subject = argv[1];
	if (argc == 2 && !strcmp(argv[1], "ht-leak"))
		test_leak();
	else
		test_tsx();
	return 0;
}
