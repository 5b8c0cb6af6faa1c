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

watched_cases=(monitor task-under-one cgroup-under-one ten-monitors task-under-ten cgroup-under-ten)

# watched_guest OPTION...: the same for a switch that nobody watches, and then for each of $watched_cases.
# Each tool is a perf stat with these options.
watched_guest() {
	# shellcheck disable=SC2016
	cost_guest=(--smp 1 --cpu-option pmu-odometer=on -- bash -ec '
		echo -1 >/proc/sys/kernel/sched_rt_runtime_us
		mountpoint -q /sys/fs/bpf || mount -t bpf none /sys/fs/bpf
		mkdir /sys/fs/cgroup/partner
		stat="perf stat -x, -o /dev/null -e cycles,instructions $*"
		one="$stat -a --" task="$stat --no-inherit --" cgroup="$stat -a --for-each-cgroup partner --"
		ten=$one$(printf " $one%.0s" {2..10})
		for tools in "" "$one" "$one $task" "$one $cgroup" "$ten" "$ten $task" "$ten $cgroup"; do
			$tools "$0" watched
		done' "$build/programs/sched-cost" "$@")
}
