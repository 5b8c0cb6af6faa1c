// SPDX-License-Identifier: GPL-2.0
/* model-time SUBJECT [read-only]: check the TSC, MPERF, APERF and reference cycles. */
#include <x86intrin.h>

#include "model-msr.h"
#include "open-event.h"

#define MPERF 0xe7
#define APERF 0xe8
#define MPERF_READ_ONLY 0xc00000e7
#define APERF_READ_ONLY 0xc00000e8
#define TURNS 5000000

struct clocks {
	uint64_t tsc, mperf, aperf, cycles, reference;
};

static int cycles_fd, reference_fd;
static uint32_t mperf = MPERF, aperf = APERF;

static uint64_t read_count(int fd)
{
	uint64_t count = 0;

	if (fd >= 0 && read(fd, &count, sizeof(count)) != sizeof(count))
		err(1, "cannot read an event");
	return count;
}

static struct clocks read_clocks(void)
{
	return (struct clocks) { __rdtsc(), rdmsr(mperf), rdmsr(aperf), read_count(cycles_fd),
				 read_count(reference_fd) };
}

static struct clocks during(void (*work)(void))
{
	struct clocks before = read_clocks(), after;

	work();
	after = read_clocks();
	return (struct clocks) { after.tsc - before.tsc, after.mperf - before.mperf,
				 after.aperf - before.aperf, after.cycles - before.cycles,
				 after.reference - before.reference };
}

static void spin(void)
{
	empty_loop(TURNS, NULL);
}

static void nap(void)
{
	usleep(200000);
}

static void agrees(uint64_t expected, uint64_t actual, const char *name)
{
	between(expected - expected / 200, expected + expected / 200, actual, "%s", name);
}

static int open_on_cpu(uint64_t config)
{
	return try_event((struct perf_event_attr) { .config = config }, -1, 0, -1);
}

int main(int argc, char **argv)
{
	struct clocks busy, idle;

	subject = argv[1];
	if (argc > 2) {
		mperf = MPERF_READ_ONLY;
		aperf = APERF_READ_ONLY;
	}
	take_cpu(0);
	cycles_fd = open_on_cpu(PERF_COUNT_HW_CPU_CYCLES);
	reference_fd = open_on_cpu(PERF_COUNT_HW_REF_CPU_CYCLES);
	busy = during(spin);
	idle = during(nap);

	/* Timer interrupts, and whatever the other vCPU does, take their time too. */
	between(8 * 2 * TURNS, 8 * 2 * TURNS * 1.03, busy.tsc, "an instruction takes 8 ticks");
	agrees(busy.tsc, busy.mperf, "MPERF keeps pace with the TSC");
	agrees(busy.cycles, busy.aperf, "APERF keeps pace with the cycles");
	between(0, idle.tsc / 20, idle.mperf, "MPERF stands still while the CPU is halted");
	if (reference_fd < 0) {
		skip("reference cycles");
		skip("reference cycles while halted");
		return 0;
	}
	agrees(busy.tsc, busy.reference, "reference cycles keep pace with the TSC");
	between(0, idle.tsc / 20, idle.reference, "they stand still while the CPU is halted");
}
