# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running sched-cost, for the benchmark and for the test of its floors.

# plain_events CPU N: cycles, instructions, branches and branch misses, over and over
plain_events() {
	local codes=(3c c0 c4 c5) i

	! cpu_has "$1" amd-core || codes=(76 c0 c2 c3)
	for ((i = 0; i < $2; i++)); do
		printf '%s ' "${codes[i % 4]}"
	done
}

# cost_guest 'CASE EVENT...'...: set $cost_guest to the arguments of a perf-vm that prints a line for each
cost_guest() {
	# shellcheck disable=SC2016
	cost_guest=(--cpu-option pmu-odometer=on -- sh -ec '
		echo -1 >/proc/sys/kernel/sched_rt_runtime_us
		for words; do "$0" $words; done' "$build/programs/sched-cost" "$@")
}
