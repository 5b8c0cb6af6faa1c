// SPDX-License-Identifier: GPL-2.0
/* model-arch-pebs: check the registers of architectural PEBS and LBR, with an E-core as CPU 1. */
#include "model-msr.h"

#define CFG_B(n)	(0x1902 + 4 * (n))
#define CFG_C(n)	(0x1903 + 4 * (n))
#define PEBS_BASE	0x3f4
#define PEBS_INDEX	0x3f5
#define LBR_CTL		0x14ce
#define LBR_DEPTH	0x14cf
#define LBR_FROM(n)	(0x1500 + (n))
#define LBR_TO(n)	(0x1600 + (n))
#define LBR_INFO(n)	(0x1200 + (n))

#define PEBS		BIT(63)
#define FULL		BIT(31)
#define THRESHOLD(size)	(BIT(32) | (uint64_t)(size) / 16 << 36)
#define BASIC_SIZE	64
#define LOG_IN_LBR	BIT(35)

/* Sample instructions into the driver's buffer, and return the bytes written. */
static uint64_t sample(int n, uint64_t groups, uint64_t index, uint64_t turns)
{
	intel_program(n, INSTRUCTIONS | COUNTING, MINUS(1000));
	wrmsr(CFG_C(n), PEBS | groups | (uint32_t)-1000);
	wrmsr(PEBS_INDEX, index);
	window(GLOBAL_CTRL, BIT(n) | BIT(7), straight_loop, turns, NULL);
	wrmsr(CFG_C(n), 0);
	return rdmsr(PEBS_INDEX) & (BIT(27) - 1);
}

static void test_records(void)
{
	const uint64_t insns = 95 * STRAIGHT_INSNS + WINDOW_INSNS;

	is_absent(0x3f1, "PEBS_ENABLE");
	faults(PEBS_INDEX, BIT(27), "a reserved bit of the index");
	faults(CFG_C(0), BIT(38), "asking an E-core for the metrics");

	equals(9 * BASIC_SIZE, sample(0, 0, 0, 95), "each overflow writes a record");
	equals(MINUS(1000 - insns % 1000), rdmsr(INTEL_VALUE(0)), "counter 0 writes it at once");
	sample(2, 0, 0, 95);
	equals(MINUS(1000 - insns % 1001), rdmsr(INTEL_VALUE(2)), "counter 2 on the next event");
	equals(0, intel_status(), "a record clears the status");

	equals(BASIC_SIZE + 64 + 160 + 272, sample(0, BIT(62) | BIT(61) | BIT(49), 0, 15),
	       "memory, registers and XMM have their sizes");
	equals(BASIC_SIZE + 48 + 24 * 16, sample(0, BIT(41), 0, 15), "so have 16 branches");
	equals(BASIC_SIZE + 16 + 16, sample(0, BIT(35) | BIT(36), 0, 15),
	       "and one counter, padded");

	sample(0, 0, THRESHOLD(2 * BASIC_SIZE), 15);
	equals(0, intel_status(), "nothing shows below the threshold");
	sample(0, 0, THRESHOLD(2 * BASIC_SIZE), 25);
	equals(BIT(54), intel_status(), "and bit 54 at it");

	equals(65536, sample(0, 0, 65536 - BASIC_SIZE, 25), "records stop at the buffer's end");
	equals(FULL, rdmsr(PEBS_INDEX) & FULL, "which is then full");
	intel_status();
}

/* Counter 3 reloads counter 7, which counts the same. */
static void test_reload(void)
{
	intel_program(7, INSTRUCTIONS | COUNTING, 0);
	wrmsr(CFG_B(7), BIT(3));
	wrmsr(CFG_C(7), (uint32_t)-1000);
	sample(3, 0, 0, 15);
	equals(rdmsr(INTEL_VALUE(3)), rdmsr(INTEL_VALUE(7)), "a reload follows its cause's record");
	wrmsr(CFG_B(7), 0);
}

/* This prints a violation, which the test script looks for. */
static void test_no_buffer(void)
{
	uint64_t base = rdmsr(PEBS_BASE);

	wrmsr(PEBS_BASE, 0);
	equals(0, sample(0, 0, 0, 15), "without a buffer there is no record");
	wrmsr(PEBS_BASE, base);
	intel_status();
}

#define USER_BRANCHES(kinds)	(BIT(0) | BIT(2) | (kinds) << 16)
#define NEAR			0x3f
#define CALLS_AND_RETURNS	0x38

/* The call to the next instruction, and the call that returns, leave nothing on a call stack. */
ASMLOOP(nested_loop,
	"call 1f; 1: pop %rax; call 2f; jmp 3f; 2: ret; 3: open_call: call 4f; ud2; 4: pop %rax");
LABEL(open_call);

static void test_lbr(void)
{
	is_absent(0x680, "a model-specific LBR");
	faults(LBR_DEPTH, 24, "a depth that CPUID does not list");

	intel_program(0, INSTRUCTIONS | COUNTING | LOG_IN_LBR, 0);
	wrmsr(GLOBAL_CTRL, BIT(0));
	wrmsr(LBR_DEPTH, 8);
	window(LBR_CTL, USER_BRANCHES(NEAR), empty_loop, 4, NULL);
	wrmsr(GLOBAL_CTRL, 0);
	equals((uint64_t)empty_loop_end, rdmsr(LBR_FROM(0)), "entry 0 is the newest");
	equals((uint64_t)empty_loop, rdmsr(LBR_TO(4)), "a call and three turns come before it");
	equals(0, rdmsr(LBR_FROM(5)), "and nothing else");
	equals(0x503, (rdmsr(LBR_INFO(0)) >> 56 & 15) << 8 | (rdmsr(LBR_INFO(1)) >> 56 & 15) << 4 |
	       (rdmsr(LBR_INFO(4)) >> 56 & 15), "each has its type");
	equals(2, rdmsr(LBR_INFO(1)) >> 32 & 0xff, "a turn logs its two instructions");
	between(1, 20, rdmsr(LBR_INFO(1)) & 0xffff, "and its cycles");

	wrmsr(LBR_DEPTH, 32);
	equals(0, rdmsr(LBR_FROM(0)), "writing the depth clears the entries");
	window(LBR_CTL, USER_BRANCHES(CALLS_AND_RETURNS) | BIT(3), nested_loop, 2, NULL);
	equals((uint64_t)open_call, rdmsr(LBR_FROM(0)), "a call stack keeps an open call");
	equals((uint64_t)nested_loop, rdmsr(LBR_TO(1)), "and loses one for each return");
}

int main(void)
{
	subject = "architectural PEBS";
	take_cpu(1);
	wrmsr(GLOBAL_CTRL, 0);
	wrmsr(INTEL_SELECT(7), 0);
	test_records();
	test_reload();
	test_no_buffer();
	subject = "architectural LBR";
	test_lbr();
}
