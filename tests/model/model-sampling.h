/* SPDX-License-Identifier: GPL-2.0 */
/* For tests of the PMU model that take samples through the kernel's driver. */
#ifndef MODEL_SAMPLING_H
#define MODEL_SAMPLING_H

#include "model-perf.h"

#define SAMPLES 300
#define RING_PAGES 128
#define BRANCHES 32

static struct sample {
	uint64_t ip, address, cx, r9, weight, source, branches;
	struct perf_branch_entry branch[BRANCHES];
	bool exact;
} samples[SAMPLES];

static inline struct sample parse_sample(const struct perf_event_header *header, uint64_t type)
{
	struct sample sample = { .exact = header->misc & PERF_RECORD_MISC_EXACT_IP };
	const uint64_t *word = (const void *)(header + 1);

	sample.ip = *word++;
	if (type & PERF_SAMPLE_ADDR)
		sample.address = *word++;
	if (type & PERF_SAMPLE_BRANCH_STACK) {
		sample.branches = *word++;
		memcpy(sample.branch, word, sample.branches * sizeof(*sample.branch));
		word += sample.branches * sizeof(*sample.branch) / sizeof(*word);
	}
	if (type & PERF_SAMPLE_WEIGHT)
		sample.weight = *word++;
	if (type & PERF_SAMPLE_DATA_SRC)
		sample.source = *word++;
	sample.cx = word[1];
	sample.r9 = word[2];
	return sample;
}

/* What loops work on. It is larger than any cache, and a test's first pass misses them all. */
static char *sampled_memory;

/* The group that the event is to join, if any */
static int sampling_leader = -1;

/* Fill in the first samples that fall between two addresses, and return how many there are. */
static inline int record(struct perf_event_attr attr, uint64_t period, loop_t *loop, uint64_t turns,
			 const char *start, const char *end)
{
	struct perf_event_mmap_page *ring;
	int fd, found = 0;

	sampled_memory = map_memory(8 * MIB, MAP_POPULATE);
	attr.sample_period = period;
	attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_REGS_INTR;
	attr.sample_regs_intr = BIT(2) | BIT(17);
	fd = open_event(attr, sampling_leader);
	ring = mmap(NULL, (1 + RING_PAGES) * 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring == MAP_FAILED)
		err(1, "cannot map an event");
	run_event(fd, loop, turns, sampled_memory);

	for (uint64_t offset = 0; offset < ring->data_head && found < SAMPLES;) {
		struct perf_event_header *header = (void *)ring + ring->data_offset + offset;

		if (header->type == PERF_RECORD_SAMPLE) {
			samples[found] = parse_sample(header, attr.sample_type);
			found += samples[found].ip >= (uint64_t)start &&
				 samples[found].ip < (uint64_t)end;
		}
		offset += header->size;
	}
	munmap(ring, (1 + RING_PAGES) * 4096);
	close(fd);
	return found;
}

#define RECORD(attr, period, loop, turns) record(attr, period, loop, turns, loop##_body, loop##_end)

/* How many of the first @found samples meet a condition on @sample */
#define SAMPLES_WHERE(found, condition) ({						\
	int total = (found), met = 0;							\
											\
	for (const struct sample *sample = samples; sample < samples + total; sample++)	\
		met += !!(condition);							\
	met;										\
})

static inline int samples_at(int found, const char *address)
{
	return SAMPLES_WHERE(found, sample->ip == (uint64_t)address);
}

ASMLOOP(one_of_each_loop,
	"nop; nop; the_load: mov (%r8), %rax; after_load: .rept 10; nop; .endr;"
	"the_store: mov %rax, 8(%r8); after_store: .rept 10; nop; .endr;"
	"the_jump: jmp after_jump; ud2; after_jump: .rept 10; nop; .endr");
LABEL(the_load);
LABEL(after_load);
LABEL(the_store);
LABEL(after_store);
LABEL(the_jump);
LABEL(after_jump);

#endif
