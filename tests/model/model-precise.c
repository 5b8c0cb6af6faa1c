// SPDX-License-Identifier: GPL-2.0
/*
 * model-precise SUBJECT PMU VCPU LOAD_LATENCY STORES AUXILIARY: check what PEBS and the LBR say
 * about known loops. The last three are the codes of the events behind perf mem, or 0.
 */
#include "model-sampling.h"

static struct perf_event_attr precise_event(uint64_t code, int level)
{
	struct perf_event_attr attr = user_event(code);

	attr.precise_ip = level;
	return attr;
}

static void test_addresses(void)
{
	struct perf_event_attr attr = precise_event(core->loads, 1);
	int found = RECORD(attr, 1000, one_of_each_loop, 100200);

	equals(100, samples_at(found, after_load), "with :p, samples land right after the load");
	between(1000, 1001, samples[0].r9 - samples[1].r9, "with the registers of that moment");

	/* Before Haswell the driver decodes from the last branch, which must not move on. */
	attr.wakeup_events = 1;
	attr.precise_ip = 2;
	found = RECORD(attr, 1000, one_of_each_loop, 100200);
	equals(100, SAMPLES_WHERE(found, sample->ip == (uint64_t)the_load && sample->exact),
	       "with :pp, they land on the load");
	attr.config = core->stores;
	equals(100, samples_at(RECORD(attr, 1000, one_of_each_loop, 100200), the_store),
	       "and on the store");
}

ASMLOOP(sweep_loop, "nop; the_miss: mov (%r8), %rax; add $64, %r8; .rept 10; nop; .endr");
LABEL(the_miss);

static struct perf_event_attr memory_event(uint64_t code, uint64_t threshold)
{
	struct perf_event_attr attr = precise_event(code, 2);

	attr.config1 = threshold;
	attr.wakeup_events = 1;
	attr.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
	return attr;
}

static bool comes_from(const struct sample *sample, uint64_t levels)
{
	union perf_mem_data_src source = { sample->source };

	return (source.mem_lvl & levels) && (source.mem_lvl & PERF_MEM_LVL_HIT);
}

static void test_memory(uint64_t loads, uint64_t stores)
{
	const uint64_t turns = 100500;
	int found = RECORD(memory_event(loads, 30), 1000, sweep_loop, turns);

	equals(100, samples_at(found, the_miss), "slow loads are sampled at their instruction");
	equals(100, SAMPLES_WHERE(found, sample->address ==
				  (uint64_t)sampled_memory + 64 * (turns - sample->r9)),
	       "with their address");
	equals(100, SAMPLES_WHERE(found, comes_from(sample, PERF_MEM_LVL_LOC_RAM)), "their source");
	equals(100, SAMPLES_WHERE(found, sample->weight == 155), "and their latency");

	equals(0, RECORD(memory_event(loads, 30), 1000, one_of_each_loop, turns),
	       "quick loads stay below a threshold of 30");
	found = RECORD(memory_event(loads, 3), 1000, one_of_each_loop, turns);
	equals(100, SAMPLES_WHERE(found, comes_from(sample, PERF_MEM_LVL_L1) &&
				  sample->weight == 5),
	       "and are L1 hits above one of 3");

	found = RECORD(memory_event(stores, 0), 1000, one_of_each_loop, turns);
	equals(100, SAMPLES_WHERE(found, sample->address == (uint64_t)sampled_memory + 8 &&
				  comes_from(sample, PERF_MEM_LVL_L1)),
	       "stores have their address and source");
}

static bool went(const struct perf_branch_entry *branch, const char *from, const char *to)
{
	return branch->from == (uint64_t)from && branch->to == (uint64_t)to && branch->predicted;
}

/* Before the store comes the branch that closes the loop, and before that the jump. */
static void test_branches(int level)
{
	struct perf_event_attr attr = precise_event(core->stores, level);
	int found;

	attr.wakeup_events = 1;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	found = RECORD(attr, 1000, one_of_each_loop, 100200);
	equals(100, SAMPLES_WHERE(found, sample->branches >= 8 &&
				  sample->branch[0].to == (uint64_t)one_of_each_loop_body &&
				  went(&sample->branch[1], the_jump, after_jump)),
	       "at precision %d, a sample has the branches before it", level);
}

int main(int argc, char **argv)
{
	char **codes = take_core(argc, argv, 3);
	struct perf_event_attr auxiliary = user_event(strtoul(codes[2], NULL, 0));

	keep_other_tasks_off();
	test_addresses();
	test_branches(0);
	test_branches(2);

	auxiliary.disabled = 0;
	if (auxiliary.config)
		sampling_leader = open_event(auxiliary, -1);
	test_memory(strtoul(codes[0], NULL, 0), strtoul(codes[1], NULL, 0));
}
