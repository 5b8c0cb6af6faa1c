# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The checkout in which the series is checked, and its record of what has passed.

workspace=$build/check-series
linux=$workspace/linux obj=$workspace/linux-obj
kernel_config=("$root"/configs/{check-series,patched}.config)
perf_paths=(tools/perf tools/lib tools/include) kernel_paths=(. :!tools/perf :!tools/lib :!tools/include)

go_to() {
	git -C "$linux" checkout --quiet --force --detach "$1"
	git -C "$linux" log -1 --format='=== %s'
}

# commits PATHSPEC...: the patches that touch these, in order
commits() {
	git -C "$linux" rev-list --reverse base..series -- "$@"
}

# unless_passed NAME COMMIT PATHSPECS COMMAND...: run it, unless it has passed with the same files under PATHSPECS
unless_passed() {
	local -n pathspecs=$3
	local record

	record=$passed/$1-$(git -C "$linux" diff --raw --no-abbrev base "$2" -- "${pathspecs[@]}" | digest)
	[ ! -e "$record" ] || return 0
	"${@:4}"
	touch "$record"
}

# run_logged COMMAND...: its output goes to $workspace/output, and is shown if it fails
run_logged() {
	"$@" >>"$workspace/output" 2>&1 || { cat "$workspace/output"; return 1; }
}

# take_warnings: those in the output so far, without the line numbers that a patch shifts
take_warnings() {
	sed -nE '/[Ww]arning|WARNING|error:/ { s/(:[0-9]+)+:?/:/g; p }' "$workspace/output" | sort -u
	: >"$workspace/output"
}

# W=1 also runs kernel-doc on each file, which takes half as long as the compiler and is spared here.
link_kernel() {
	run_logged kbuild "$obj" W=1 cmd_checkdoc= vmlinux modules
}
