// SPDX-License-Identifier: GPL-2.0
/* A loop of 20 instructions, each of which retires as often as any other. */

static __attribute__((noipa)) void straight_line(unsigned long rounds)
{
	asm volatile("1: .rept 6; add $1, %%rax; imul %%rax, %%rdx; mov (%%rsp), %%rcx; .endr\n"
		     "dec %0; jnz 1b"
		     : "+r"(rounds) : : "rax", "rcx", "rdx", "cc");
}

int main(void)
{
	straight_line(1000000);
	return 0;
}
