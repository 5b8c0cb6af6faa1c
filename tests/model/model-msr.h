/* SPDX-License-Identifier: GPL-2.0 */
/* For tests that drive the model's registers themselves, with the kernel's driver idle. */
#ifndef MODEL_MSR_H
#define MODEL_MSR_H

#include <fcntl.h>

#include "model.h"

#define COUNTER_MASK	(BIT(48) - 1)
#define MINUS(n)	(-(uint64_t)(n) & COUNTER_MASK)

/* Of an event select */
#define USER		BIT(16)
#define KERNEL		BIT(17)
#define INTERRUPT	BIT(20)
#define ENABLE		BIT(22)
#define COUNTING	(USER | ENABLE)
#define INSTRUCTIONS	0xc0

#define INTEL_VALUE(n)	(0x4c1 + (n))
#define INTEL_SELECT(n)	(0x186 + (n))
#define FIXED_VALUE(m)	(0x309 + (m))
#define FIXED_CTRL	0x38d
#define GLOBAL_STATUS	0x38e
#define GLOBAL_CTRL	0x38f
#define GLOBAL_CLEAR	0x390
#define FIXED_BIT(m)	BIT(32 + (m))

#define AMD_SELECT(n)	(0xc0010200 + 2 * (n))
#define AMD_VALUE(n)	(0xc0010201 + 2 * (n))

static int msr_fd = -1, msr_cpu;

/* At real-time priority, no other program's instructions get into the counts. */
static inline void take_cpu(int cpu)
{
	char path[32];

	write_file("/proc/sys/kernel/nmi_watchdog", "0");
	pin(cpu);
	keep_other_tasks_off();
	close(msr_fd);
	snprintf(path, sizeof(path), "/dev/cpu/%d/msr", cpu);
	msr_fd = open(path, O_RDWR);
	if (msr_fd < 0)
		err(1, "%s", path);
	msr_cpu = cpu;
}

/* Take the CPU offline and back, which sends it an INIT. */
static inline void replug_cpu1(void)
{
	pin(0);
	write_file("/sys/devices/system/cpu/cpu1/online", "0");
	write_file("/sys/devices/system/cpu/cpu1/online", "1");
	take_cpu(1);
}

static inline bool can_write(uint32_t msr, uint64_t value)
{
	return pwrite(msr_fd, &value, sizeof(value), msr) == sizeof(value);
}

static inline void wrmsr(uint32_t msr, uint64_t value)
{
	if (!can_write(msr, value))
		err(1, "cannot write %#lx to MSR %#x", value, msr);
}

static inline uint64_t rdmsr(uint32_t msr)
{
	uint64_t value;

	if (pread(msr_fd, &value, sizeof(value), msr) != sizeof(value))
		err(1, "cannot read MSR %#x", msr);
	return value;
}

static inline void faults(uint32_t msr, uint64_t value, const char *what)
{
	equals(false, can_write(msr, value), "%s gives #GP", what);
}

static inline void is_absent(uint32_t msr, const char *what)
{
	uint64_t value;

	equals(false, can_write(msr, 0) || pread(msr_fd, &value, sizeof(value), msr) > 0,
	       "%s is absent", what);
}

static inline uint64_t rdpmc(uint32_t index)
{
	uint32_t low, high;

	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	return (uint64_t)high << 32 | low;
}

static inline uint64_t count_nmis(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	uint64_t count[2] = {};
	char line[256];

	/* The kernel leaves out a line of zeros. */
	while (file && fgets(line, sizeof(line), file))
		sscanf(line, " NMI: %lu %lu", &count[0], &count[1]);
	if (!file || fclose(file))
		err(1, "/proc/interrupts");
	return count[msr_cpu];
}

/* User instructions between the two writes of window(), apart from the turns of the loop */
#define WINDOW_LEAD	5
#define WINDOW_INSNS	12

void window_of(int fd, uint64_t msr, const uint64_t *values, loop_t *loop, uint64_t turns,
	       void *memory);
#define PWRITE "mov $8, %edx; mov %rbp, %r10; mov $18, %eax; syscall\n"
asm(".pushsection .text; window_of:\n"
	"push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
	"mov %rdi, %rbx; mov %rsi, %rbp; mov %rdx, %r12\n"
	"mov %rcx, %r13; mov %r8, %r14; mov %r9, %r15\n"
	"mov %r12, %rsi\n" PWRITE
	"mov %r14, %rdi; mov %r15, %rsi; call *%r13\n"
	"mov %rbx, %rdi; lea 8(%r12), %rsi\n" PWRITE
	"pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret; .popsection");

/* Write a value to a register, run a loop, and clear the register. */
static inline void window(uint32_t msr, uint64_t value, loop_t *loop, uint64_t turns, void *memory)
{
	window_of(msr_fd, msr, (uint64_t[]) { value, 0 }, loop, turns, memory);
}

static inline void intel_program(int n, uint64_t select, uint64_t value)
{
	wrmsr(INTEL_SELECT(n), select);
	wrmsr(INTEL_VALUE(n), value);
}

/* Read the status and clear it. */
static inline uint64_t intel_status(void)
{
	uint64_t status = rdmsr(GLOBAL_STATUS);

	wrmsr(GLOBAL_CLEAR, status);
	return status;
}

/* What a counter that starts from zero counts in a window. */
static inline uint64_t amd_count(int n, uint64_t code, loop_t *loop, uint64_t turns)
{
	wrmsr(AMD_VALUE(n), 0);
	window(AMD_SELECT(n), code | COUNTING, loop, turns, NULL);
	return rdmsr(AMD_VALUE(n));
}

#endif
