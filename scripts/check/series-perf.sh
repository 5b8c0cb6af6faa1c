# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each perf patch builds, and so does patches/perf without the fixes.

# perf's own default makes each warning an error. The vendors' event lists are slow to build, and no patch has a part in them.
check_perf_patch() {
	go_to "$1"
	run_logged make_perf "$workspace/perf-obj" WERROR=1 DEBUG=1 NO_JEVENTS=1 "$workspace/perf-obj/perf"
	: >"$workspace/output"
}

check_perf() {
	local commit perf_series

	for commit in $(commits "${perf_paths[@]}"); do
		unless_passed perf "$commit" perf_paths check_perf_patch "$commit"
	done

	go_to base
	echo "=== patches/perf without patches/fixes"
	mapfile -t perf_series < <(git -C "$linux" rev-list --reverse --grep '^Series: perf$' base..series)
	as_project git -C "$linux" cherry-pick --quiet "${perf_series[@]}" >/dev/null
	unless_passed perf HEAD perf_paths check_perf_patch HEAD
}
