// SPDX-License-Identifier: GPL-2.0
/* The x modifier, and names that look like modifiers. */
#include <linux/hw_breakpoint.h>
#include <linux/kernel.h>

#include "event-layout.h"
#include "evsel.h"
#include "pmu.h"
#include "pmus.h"
#include "strbuf.h"
#include "tests.h"

static const struct layout_test exclusive[] = {
	{ "cycles:x", "core+exclusive" },
	{ "cycles:e", "core+exclusive" },
	{ "cycles : xu", "core:u+exclusive" },
	{ "cpu/cycles/x", "core+exclusive" },
	{ "r01c0:ppx", "core:pp+exclusive" },
	{ "cpu/config=0x1c0/ppx", "core:pp+exclusive" },
	{ "1:1:x", "software+exclusive" },
	{ "{cycles,branches}:x", "{core+exclusive,core}" },
	{ "{cycles:x,branches}", "{core+exclusive,core}" },
	{ "{cycles,branches:x}", NULL, "'branches:x' does not lead its group" },
	{ "cycles:xe", NULL, "Duplicate modifier" },
};

static const struct layout_test names[] = {
	{ "xe:xe_exec_queue_create", "xe:xe_exec_queue_create" },
	{ "probe:ex,probe:hex,probe:up", "probe:ex,probe:hex,probe:up" },
	{ "probe:uu,probe:pppp", "probe:uu,probe:pppp" },
	{ "probe:up:u", "probe:up:u" },
	{ "xe:x:x", "xe:x+exclusive" },
	{ "probe:up/max-stack=2/u", "probe:up:u" },
	{ "ex{probe:up,xe:ex:u}:x", "{probe:up+exclusive,xe:ex:u}" },
	{ "cs:up", "software:u:p" },
};

static const struct layout_test breakpoints[] = {
	{ "mem:0:x", "mem:x" },
	{ "mem:0:rwx:u", "mem:rwx:u" },
	{ "mem:0:xe", "mem:x+exclusive" },
	{ "mem:0:x:x", "mem:x+exclusive" },
	{ "mem:0:ux", "mem:rw:u+exclusive" },
	{ "mem:0/8:w/name=watch/x", "mem:w+exclusive" },
};

static void describe(struct evsel *evsel, struct strbuf *sb)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (attr->type == PERF_TYPE_TRACEPOINT) {
		strbuf_addstr(sb, evsel__name(evsel));
	} else if (attr->type == PERF_TYPE_BREAKPOINT) {
		strbuf_addf(sb, "mem:%s%s%s",
			    attr->bp_type & HW_BREAKPOINT_R ? "r" : "",
			    attr->bp_type & HW_BREAKPOINT_W ? "w" : "",
			    attr->bp_type & HW_BREAKPOINT_X ? "x" : "");
	} else {
		strbuf_addstr(sb, evsel->core.is_pmu_core ? "core" : "software");
	}

	if (attr->exclude_kernel)
		strbuf_addstr(sb, ":u");
	if (attr->precise_ip)
		strbuf_addf(sb, ":%.*s", (int)attr->precise_ip, "ppp");
}

static int test__exclusive(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run_layout_tests_on(perf_pmus__find_core_pmu()->name, exclusive,
				   ARRAY_SIZE(exclusive), describe);
}

static int test__names(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run_layout_tests(names, ARRAY_SIZE(names), describe);
}

static int test__breakpoints(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run_layout_tests(breakpoints, ARRAY_SIZE(breakpoints), describe);
}

static struct test_case tests__event_modifiers[] = {
	TEST_CASE("The x modifier", exclusive),
	TEST_CASE("Names made of modifier letters", names),
	TEST_CASE("Breakpoint access types", breakpoints),
	{ .name = NULL, }
};

struct test_suite suite__event_modifiers = {
	.desc = "Event modifiers",
	.test_cases = tests__event_modifiers,
};
