// SPDX-License-Identifier: GPL-2.0
/*
 * Two functions with the same loop. In one, which runs for long and so has more
 * misses in all, a branch goes the other way once in 32 rounds. In the other, at random.
 */
#include <stdint.h>

static __always_inline void branch_on_random_bits(int rounds, uint64_t bits)
{
	uint64_t random = 88172645463325252;

	while (rounds--) {
		random ^= random << 13;
		random ^= random >> 7;
		random ^= random << 17;
		/* The compiler must not turn the branch into arithmetic. */
		if (!(random & bits))
			asm volatile("nop");
	}
}

static __attribute__((noipa)) void predictable(void)
{
	branch_on_random_bits(4000000, 0x1f);
}

static __attribute__((noipa)) void unpredictable(void)
{
	branch_on_random_bits(200000, 0x1);
}

int main(void)
{
	/* The loader has many misses. Let the window that has them end before predictable(). */
	for (int i = 0; i < 100000; i++)
		asm volatile("nop");

	predictable();
	unpredictable();
	return 0;
}
