// SPDX-License-Identifier: GPL-2.0
/* model-samples CPU [SKID]: check that an overflow interrupts at its instruction. */
#include "model-perf.h"

#define SAMPLES 300
#define RING_PAGES 16

struct sample {
	struct perf_event_header header;
	uint64_t ip, abi, cx, r9;
};

static struct sample samples[SAMPLES];
static uint64_t skid;

/* Fill in the first samples that fall between two addresses, and return how many there are. */
static int record(struct perf_event_attr attr, uint64_t period, loop_t *loop, uint64_t turns,
		  const char *start, const char *end)
{
	static char memory[1 << 18];
	struct perf_event_mmap_page *ring;
	int fd, found = 0;

	attr.sample_period = period;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_REGS_INTR;
	attr.sample_regs_intr = BIT(2) | BIT(17);
	fd = open_event(attr, -1);
	ring = mmap(NULL, (1 + RING_PAGES) * 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(1, "cannot map an event");
	run_event(fd, loop, turns, memory);

	for (uint64_t offset = 0; offset < ring->data_head && found < SAMPLES;) {
		struct sample *sample = (void *)ring + ring->data_offset + offset;

		if (sample->header.type == PERF_RECORD_SAMPLE &&
		    sample->ip >= (uint64_t)start && sample->ip < (uint64_t)end)
			samples[found++] = *sample;
		offset += sample->header.size;
	}
	munmap(ring, (1 + RING_PAGES) * 4096);
	close(fd);
	return found;
}

#define RECORD(attr, period, loop, turns) record(attr, period, loop, turns, loop##_body, loop##_end)

/* How many instructions of straight_loop lie ahead. %r9 holds the turns that are left. */
static uint64_t insns_left(const struct sample *sample)
{
	int index = straight_index(sample->ip);

	return (sample->r9 + (index == STRAIGHT_INSNS - 1)) * STRAIGHT_INSNS - index;
}

static void test_instructions(void)
{
	const uint64_t period = 10007, turns = 200 * period / STRAIGHT_INSNS + 10;
	int found, exact = 0;

	/* After a context switch with one count left, the driver loads two. */
	keep_other_tasks_off();
	found = RECORD(user_event(core->insns), period, straight_loop, turns);
	equals(200, found, "every overflow interrupts");
	for (int i = 1; i < found; i++)
		exact += insns_left(&samples[i - 1]) - insns_left(&samples[i]) == period;
	equals(199, exact, "samples are one period apart, to the instruction");
}

ASMLOOP(one_of_each_loop,
	"nop; nop; mov (%r8), %rax; after_load: .rept 10; nop; .endr;"
	"mov %rax, (%r8); after_store: .rept 10; nop; .endr;"
	"jmp after_jump; ud2; after_jump: .rept 10; nop; .endr");
LABEL(after_load);
LABEL(after_store);
LABEL(after_jump);

ASMLOOP(return_loop,
	"lea after_return(%rip), %rax; push %rax; ret; after_return: .rept 10; nop; .endr");
LABEL(after_return);

static int samples_at(int found, const char *address)
{
	int count = 0;

	for (int i = 0; i < found; i++)
		count += samples[i].ip == (uint64_t)address;
	return count;
}

/* Some 100 samples for each time that the event happens in a turn */
#define SAMPLE(code, loop) RECORD(user_event(code), 1001, loop, 100 * 1001 + 100)

static void check_landing(const char *kind, int found, int per_turn, const char *next)
{
	int strays = 100 * per_turn - found;

	/* A timer interrupt during the skid takes the sample along into the kernel. */
	between(0, skid ? 10 : 0, strays, "%s samples land in the loop", kind);
	between(100 - strays, 100, samples_at(found, next + skid),
		"%s samples land %lu after the %s", kind, skid, kind);
}

static void test_landing(void)
{
	check_landing("load", SAMPLE(core->loads, one_of_each_loop), 1, after_load);
	check_landing("store", SAMPLE(core->stores, one_of_each_loop), 1, after_store);
	/* The period is odd, so the two branches take turns, unless interrupts count too. */
	if (core->far)
		check_landing("return", SAMPLE(AMD_RETURNS, return_loop), 1, after_return);
	else
		check_landing("branch", SAMPLE(core->branches, one_of_each_loop), 2, after_jump);
}

/* Each turn has the kernel drop the page of a function, and then calls it. */
asm(".pushsection .text; .p2align 12; absent_function: ret; .p2align 12; .popsection");
ASMLOOP(fetch_fault_loop,
	"lea absent_function(%rip), %rdi; mov $4096, %esi;" DONTNEED "call absent_function");
LABEL(absent_function);

/* The call is the only store in the loop. */
static void test_fetch_fault(void)
{
	int found = record(user_event(core->stores), 100, fetch_fault_loop, 1050,
			   absent_function, absent_function + 1);

	equals(10, found, "a sample comes before the fault on fetching the next instruction");
}

ASMLOOP(rep_loop, "mov %r8, %rdi; mov $200000, %ecx; rep stosb");

static void test_rep(void)
{
	const uint64_t period = 9973;
	int found = RECORD(user_event(core->stores), period, rep_loop, 1);
	int exact = 0;

	for (int i = 1; i < found; i++)
		exact += samples[i - 1].cx - samples[i].cx == period;
	equals(19, exact, "samples interrupt a REP at the exact iteration");
}

ASMLOOP(divide_loop, "mov $1, %ecx; xor %edx, %edx; div %ecx; after_divide: .rept 8; nop; .endr");
LABEL(after_divide);

static void test_cycles(void)
{
	int found = RECORD(user_event(core->cycles), 10007, divide_loop, 150000);

	between(SAMPLES * 6 / 10, SAMPLES, samples_at(found, after_divide),
		"cycle samples gather at a division");
}

/* The driver finds the instruction that caused a PEBS record by decoding from the last branch. */
static void test_precise(void)
{
	struct perf_event_attr attr = user_event(core->loads);
	int found, exact = 0;

	attr.precise_ip = 1;
	found = RECORD(attr, 1000, one_of_each_loop, 100200);
	equals(100, samples_at(found, after_load),
	       "with :p, load samples land right after the load");
	/* Otherwise the driver lets records pile up, and the branches move on. */
	attr.wakeup_events = 1;
	attr.precise_ip = 2;
	found = RECORD(attr, 1000, one_of_each_loop, 100200);
	for (int i = 0; i < found; i++)
		exact += samples[i].ip == (uint64_t)one_of_each_loop_body + 2 &&
			 samples[i].header.misc & PERF_RECORD_MISC_EXACT_IP;
	equals(100, exact, "with :pp, they land on the load");
}

static void test_core(void)
{
	test_landing();
	if (strstr(core->name, "bridge"))
		test_precise();
	if (skid)
		return;
	test_instructions();
	test_fetch_fault();
	test_rep();
	test_cycles();
}

int main(int argc, char **argv)
{
	skid = argc > 2 ? atoi(argv[2]) : 0;
	test_each_core(argc, argv, test_core);
}
