/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests of the x86 PMU drivers have in common. */
#ifndef SELFTESTS_X86_PMU_H
#define SELFTESTS_X86_PMU_H

#include <cpuid.h>
#include <errno.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <linux/perf_event.h>

#include "kselftest_harness.h"

#define PMU_DEVICES	"/sys/bus/event_source/devices"
#define NMI_WATCHDOG	"/proc/sys/kernel/nmi_watchdog"

/* The number at the start of a file, or -1. The path is a printf() format. */
static inline __printf(1, 2) long read_number(const char *format, ...)
{
	char path[256];
	long number;
	va_list args;
	FILE *file;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	file = fopen(path, "r");
	if (!file)
		return -1;
	if (fscanf(file, "%ld", &number) != 1)
		number = -1;
	fclose(file);
	return number;
}

static inline bool write_number(const char *path, long number)
{
	FILE *file = fopen(path, "w");

	if (!file)
		return false;
	fprintf(file, "%ld\n", number);
	return !fclose(file);
}

/* Frees the NMI watchdog's counter. Returns the setting to restore, or -1 if there is none. */
static inline long stop_watchdog(struct __test_metadata *_metadata)
{
	long setting = read_number(NMI_WATCHDOG);

	if (setting > 0)
		ASSERT_TRUE(write_number(NMI_WATCHDOG, 0));
	return setting;
}

static inline void restore_watchdog(long setting)
{
	if (setting >= 0)
		write_number(NMI_WATCHDOG, setting);
}

static inline int tick_in_us(void)
{
	struct timespec tick;

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	return tick.tv_nsec / 1000;
}

/* A test's samples can all fall into one tick, and the kernel lowers that limit by itself. */
static inline bool may_be_throttled(int samples)
{
	long long rate = read_number("/proc/sys/kernel/perf_event_max_sample_rate");

	return rate * tick_in_us() / 1000000 <= samples;
}

#define RATE_TOO_LOW	"kernel.perf_event_max_sample_rate is too low"

/* The attr.type of a PMU, or -1 if the kernel has none of that name. */
static inline int pmu_type(const char *name)
{
	return read_number(PMU_DEVICES "/%s/type", name);
}

static inline bool cpu_is_intel(void)
{
	return __builtin_cpu_is("intel");
}

static inline bool cpu_is_amd(void)
{
	return __builtin_cpu_is("amd");
}

static inline unsigned int cpu_signature(void)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	return eax;
}

static inline unsigned int cpu_family(void)
{
	return (cpu_signature() >> 8 & 0xf) + (cpu_signature() >> 20 & 0xff);
}

static inline unsigned int cpu_model(void)
{
	return (cpu_signature() >> 4 & 0xf) | (cpu_signature() >> 12 & 0xf0);
}

/* PerfCtrExtCore. A hypervisor may hide it, which leaves four counters and no pairs. */
static inline bool cpu_has_six_amd_counters(void)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(0x80000001, eax, ebx, ecx, edx);
	return cpu_is_amd() && (ecx & 1 << 23);
}

static inline bool cpu_is_sandy_bridge(void)
{
	return cpu_is_intel() && cpu_family() == 6 &&
	       (cpu_model() == 0x2a || cpu_model() == 0x2d);
}

static inline bool pin_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

/* An enabled event that counts in user mode, for read_event(). */
static inline struct perf_event_attr event_attr(uint32_t type, uint64_t config)
{
	return (struct perf_event_attr){
		.size		= sizeof(struct perf_event_attr),
		.type		= type,
		.config		= config,
		.read_format	= PERF_FORMAT_TOTAL_TIME_ENABLED |
				  PERF_FORMAT_TOTAL_TIME_RUNNING,
		.exclude_kernel	= 1,
		.exclude_hv	= 1,
	};
}

/* Returns a file descriptor, or minus the error number. */
static inline int open_event(struct perf_event_attr *attr, pid_t pid, int cpu, int leader)
{
	int fd = syscall(__NR_perf_event_open, attr, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

static inline bool can_open(struct perf_event_attr attr)
{
	int fd = open_event(&attr, 0, -1, -1);

	return fd >= 0 && !close(fd);
}

/* A raw event of the calling thread. */
static inline int open_raw(uint64_t config, int leader)
{
	struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, config);

	return open_event(&attr, 0, -1, leader);
}

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

/* All zero if there is nothing to read, as for a pinned event that did not fit. */
static inline struct reading read_event(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		return (struct reading){};
	return reading;
}

static inline bool always_ran(int fd)
{
	struct reading reading = read_event(fd);

	return reading.running && reading.running == reading.enabled;
}

/* An event that can go on any general counter, and on no fixed one. */
static inline struct perf_event_attr branches(void)
{
	return event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
}

#define MOST_COUNTERS	16

/* The size of the largest group of such events that the kernel accepts. */
static inline int count_general_counters(void)
{
	struct perf_event_attr attr = branches();
	int fds[MOST_COUNTERS], n;

	for (n = 0; n < MOST_COUNTERS; n++) {
		fds[n] = open_event(&attr, 0, -1, n ? fds[0] : -1);
		if (fds[n] < 0)
			break;
	}
	for (int i = 0; i < n; i++)
		close(fds[i]);
	return n;
}

/* Maps the control page and @data_pages for samples: none, or a power of two. */
static inline struct perf_event_mmap_page *map_event(int fd, int data_pages)
{
	void *page = mmap(NULL, (1 + data_pages) * getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_SHARED, fd, 0);

	return page == MAP_FAILED ? NULL : page;
}

/* The RDPMC number of the counter that an event is on, or -1 if it is on none. */
static inline int counter_of(struct perf_event_mmap_page *page)
{
	return (int)__atomic_load_n(&page->index, __ATOMIC_ACQUIRE) - 1;
}

/* Empties the ring buffer, and returns how many samples were in it. */
static inline int drain_samples(struct perf_event_mmap_page *page)
{
	uint64_t head = __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE);
	char *data = (char *)page + page->data_offset;
	struct perf_event_header *header;
	int samples = 0;

	for (uint64_t at = page->data_tail; at < head; at += header->size) {
		header = (void *)(data + at % page->data_size);
		samples += header->type == PERF_RECORD_SAMPLE;
	}
	__atomic_store_n(&page->data_tail, head, __ATOMIC_RELEASE);
	return samples;
}

#define LOOP_INSTRUCTIONS	2

/* Each of the @rounds, at least one, retires LOOP_INSTRUCTIONS and one branch. */
static inline void counted_loop(unsigned long rounds)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
}

/* Keeps the CPU busy, and so the multiplexing timer going. */
static inline void spin_for_ms(int ms)
{
	struct timespec start, now;

	clock_gettime(CLOCK_MONOTONIC, &start);
	do {
		counted_loop(10000);
		clock_gettime(CLOCK_MONOTONIC, &now);
	} while ((now.tv_sec - start.tv_sec) * 1000 +
		 (now.tv_nsec - start.tv_nsec) / 1000000 < ms);
}

#endif /* SELFTESTS_X86_PMU_H */
