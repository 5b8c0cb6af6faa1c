/* SPDX-License-Identifier: GPL-2.0 */
/* The fuzzer's dice, which fall the same way with every C library. */
#ifndef FUZZ_RANDOM_H
#define FUZZ_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define ONE_OF(array)		((array)[below(ARRAY_SIZE(array))])

static uint64_t random_state;

static inline uint64_t random_bits(void)
{
	random_state = random_state * 6364136223846793005 + 1442695040888963407;
	return random_state >> 32 | random_state << 32;
}

static inline unsigned int below(unsigned int limit)
{
	return (uint32_t)random_bits() * (uint64_t)limit >> 32;
}

static inline bool one_in(unsigned int n)
{
	return !below(n);
}

#endif
