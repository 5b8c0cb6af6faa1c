// SPDX-License-Identifier: GPL-2.0
/* A workload whose mix of events keeps changing, in phases of a few multiplexing intervals. */
#include "model.h"

#define PHASES	24

ASMLOOP(flops, "addsd %xmm0, %xmm0; mulsd %xmm1, %xmm1; nop; nop; nop; nop");
ASMLOOP(stores_and_calls, "mov %rax, (%r8); call 1f; jmp 2f; 1: ret; 2:");
/* The top bit of a linear congruential sequence decides the branch. */
ASMLOOP(guesses, "imul $1103515245, %eax; add $12345, %eax; js 1f; nop; 1:");

int main(void)
{
	void *memory = map_memory(8 * MIB, MAP_POPULATE);

	for (int phase = 0; phase < PHASES; phase++) {
		/* The lengths follow no pattern that a rotation could keep step with. */
		uint64_t turns = 200000 + random() % 600000;

		switch (phase % 4) {
		case 0:
			flops(turns, NULL);
			break;
		case 1:
			stores_and_calls(turns, memory);
			break;
		case 2:
			guesses(turns, NULL);
			break;
		default:
			for (uint64_t done = 0; done < turns; done += 8 * MIB / 64)
				load_lines(8 * MIB / 64, memory);
		}
	}
	return 0;
}
