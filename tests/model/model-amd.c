// SPDX-License-Identifier: GPL-2.0
/* model-amd bulldozer|zen2: check the core counters' registers, FLOPs and the Merge event. */
#include "model-msr.h"

#define FLOPS(umask)	(0x03 | (umask) << 8)
#define MERGE		0xf004000ff

/* From the write that starts counter 0 to the one that stops it, in the calmest of some tries */
static uint64_t kernel_insns(bool beside_another)
{
	uint64_t least = -1;

	wrmsr(AMD_SELECT(1), beside_another ? INSTRUCTIONS | COUNTING : 0);
	for (int i = 0; i < 20; i++) {
		uint64_t count;

		wrmsr(AMD_VALUE(0), 0);
		window(AMD_SELECT(0), INSTRUCTIONS | KERNEL | ENABLE, empty_loop, 1, NULL);
		count = rdmsr(AMD_VALUE(0));
		least = count < least ? count : least;
	}
	wrmsr(AMD_SELECT(1), 0);
	return least;
}

static void test_registers(void)
{
	const uint64_t insns = WINDOW_INSNS + 2 * 100;
	uint64_t nmis = count_nmis();

	is_absent(AMD_SELECT(6), "the select of a seventh counter");
	is_absent(AMD_VALUE(6), "a seventh counter");
	wrmsr(AMD_SELECT(0), INSTRUCTIONS | BIT(21) | BIT(36) | BIT(63));
	equals(INSTRUCTIONS, rdmsr(AMD_SELECT(0)), "reserved bits of a select read as zero");
	equals(kernel_insns(false), kernel_insns(true),
	       "the write that starts a counter counts the same beside another counter");
	for (int n = 0; n < 6; n++)
		equals(insns, amd_count(n, INSTRUCTIONS, empty_loop, 100), "counter %d counts", n);
	wrmsr(0xc0010007, 1234);
	equals(1234, rdmsr(AMD_VALUE(3)), "counter 3 answers at its old address");

	for (int i = 0; i < 2; i++) {
		wrmsr(AMD_VALUE(0), MINUS(50));
		window(AMD_SELECT(0), INSTRUCTIONS | COUNTING | INTERRUPT, empty_loop, 100, NULL);
	}
	equals(insns - 50, rdmsr(AMD_VALUE(0)), "a counter wraps at 48 bits and goes on");
	equals(2, count_nmis() - nmis, "an interrupt does not mask LVTPC");
	equals(0, amd_count(0, 0x87, empty_loop, 100), "an event that is not modelled counts zero");

	wrmsr(AMD_VALUE(5), 1);
	replug_cpu1();
	equals(1, rdmsr(AMD_VALUE(5)), "INIT keeps a counter");
}

#define XMM " %xmm0, %xmm1;"
#define YMM " %ymm0, %ymm1, %ymm2;"

/* The comments give the operations in single and double precision. */
ASMLOOP(add_loop,		/* 1 + 4 + 8 + 4 + 8, 1 + 2 + 4 + 2 + 4 */
	"addss" XMM "subps" XMM "vaddps" YMM "haddps" XMM "vaddsubps" YMM
	"subsd" XMM "addpd" XMM "vsubpd" YMM "addsubpd" XMM "vhsubpd" YMM);
ASMLOOP(multiply_loop,	/* 1 + 4 + 8, 1 + 2 + 4 */
	"mulss" XMM "mulps" XMM "vmulps" YMM "mulsd" XMM "mulpd" XMM "vmulpd" YMM);
ASMLOOP(divide_loop,	/* 1 + 8 + 4, 2 + 1 */
	"divss" XMM "vdivps" YMM "sqrtps" XMM "divpd" XMM "sqrtsd" XMM);
ASMLOOP(fused_loop,	/* 2 + 16 + 16, 2 + 4 + 8 */
	"vfmadd231ss %xmm0, %xmm1, %xmm2; vfmadd132ps" YMM "vfmsubadd213ps" YMM
	"vfnmsub132sd %xmm0, %xmm1, %xmm2; vfmadd213pd %xmm0, %xmm1, %xmm2; vfmaddsub231pd" YMM);
ASMLOOP(dot_loop,	/* 8 products and 6 sums, 2 products and a sum */
	"vdpps $0xff," YMM "dppd $0xff," XMM);
ASMLOOP(no_flop_loop,
	"xorps" XMM "movaps" XMM "maxps" XMM "paddd" XMM "cvtps2dq" XMM
	"fld1; fadd %st; fstp %st");

static const struct {
	const char *name;
	loop_t *loop;
	uint64_t single, doubles;
} kinds[] = {
	{ "additions", add_loop, 25, 13 },
	{ "multiplications", multiply_loop, 13, 7 },
	{ "divisions and roots", divide_loop, 13, 3 },
	{ "fused operations", fused_loop, 34, 14 },
};

static void test_bulldozer(void)
{
	for (int i = 0; i < ARRAY_SIZE(kinds); i++) {
		equals(100 * kinds[i].single, amd_count(3, FLOPS(0x01 << i), kinds[i].loop, 100),
		       "%s in single precision", kinds[i].name);
		equals(100 * kinds[i].doubles, amd_count(3, FLOPS(0x10 << i), kinds[i].loop, 100),
		       "%s in double precision", kinds[i].name);
	}
	equals(0, amd_count(4, FLOPS(0xff), add_loop, 100), "only counter 3 counts FLOPs");
	equals(0, amd_count(3, 0x76, empty_loop, 100), "counter 3 cannot count cycles");
}

static void preload_pair(int n, uint64_t value)
{
	wrmsr(AMD_VALUE(n + 1), value >> 48);
	wrmsr(AMD_VALUE(n), value & COUNTER_MASK);
}

static void test_flops(void)
{
	wrmsr(AMD_SELECT(1), MERGE);
	for (int i = 0; i < ARRAY_SIZE(kinds); i++) {
		preload_pair(0, 0);
		equals(100 * (kinds[i].single + kinds[i].doubles),
		       amd_count(0, FLOPS(BIT(i)), kinds[i].loop, 100),
		       "%s", kinds[i].name);
		equals(0, amd_count(0, FLOPS(0xff & ~BIT(i)), kinds[i].loop, 100),
		       "%s are in no other unit mask", kinds[i].name);
	}
	equals(100 * (6 + 1), amd_count(0, FLOPS(0x01), dot_loop, 100), "a dot product adds");
	equals(100 * (8 + 2), amd_count(0, FLOPS(0x02), dot_loop, 100), "and multiplies");
	equals(0, amd_count(0, FLOPS(0xff), no_flop_loop, 100),
	       "moves, logic, integers and x87 are no FLOPs");
}

static void test_pair(void)
{
	const uint64_t select = FLOPS(0xff) | COUNTING | INTERRUPT, flops = 100 * (13 + 7);
	uint64_t nmis = count_nmis();

	wrmsr(AMD_SELECT(3), MERGE);
	preload_pair(2, MINUS(500));
	window(AMD_SELECT(2), select, multiply_loop, 100, NULL);
	equals(BIT(48) + flops - 500, rdmsr(AMD_VALUE(2)), "a pair carries into bit 48");
	equals(nmis, count_nmis(), "and does not interrupt there");
	write_file("/sys/bus/event_source/devices/cpu/rdpmc", "2");
	equals(BIT(48) + flops - 500, rdpmc(2), "RDPMC reads all 64 bits");

	preload_pair(2, -500);
	window(AMD_SELECT(2), select, multiply_loop, 100, NULL);
	equals(flops - 500, rdmsr(AMD_VALUE(2)), "a pair wraps at 64 bits");
	equals(nmis + 1, count_nmis(), "and interrupts there");

	wrmsr(AMD_SELECT(3), MERGE & ~ENABLE);
	wrmsr(AMD_VALUE(3), MINUS(1000));
	equals((uint16_t)-1000, rdmsr(AMD_VALUE(3)), "a counter that selects Merge takes 16 bits");
	wrmsr(AMD_SELECT(3), 0);
}

/* Each of these prints a violation, which the test script looks for. */
static void test_misuse(void)
{
	equals(0, amd_count(2, FLOPS(0xff), no_flop_loop, 100),
	       "without Merge and without FLOPs, nothing is lost, and there is no violation");
	equals(100 * (13 + 7) / 4, amd_count(4, FLOPS(0xff), multiply_loop, 100),
	       "without Merge, FLOPs are lost");
	equals(0, amd_count(4, MERGE, empty_loop, 100), "Merge on an even counter counts nothing");
	wrmsr(AMD_SELECT(5), MERGE);
	wrmsr(AMD_VALUE(4), 0);
	wrmsr(AMD_VALUE(5), 0);
	window(AMD_SELECT(4), FLOPS(0xff) | COUNTING, multiply_loop, 100, NULL);
	is_absent(0xc0010240, "the northbridge");
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(1, "usage: model-amd bulldozer|zen2");
	subject = argv[1];
	take_cpu(1);
	test_registers();
	if (!strcmp(subject, "bulldozer")) {
		test_bulldozer();
	} else {
		test_flops();
		test_pair();
		test_misuse();
	}
}
