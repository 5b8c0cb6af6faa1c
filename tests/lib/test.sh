# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests/**/*.test. A test starts in an empty folder of its own, and prints a
# line per check: "ok NAME", or "not ok NAME" and then what went wrong.
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/common.sh"

# A failed command fails the check that looks at its result, not the whole file.
set +e

programs=$build/programs
selftests=$build/selftests
cpus=(sandybridge bulldozer zen2 pantherlake)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
# Results stay visible when a test redirects a command's output.
exec {results}>&1

pass() {
	echo "ok $1" >&"$results"
}

# fail NAME DETAIL...
fail() {
	echo "not ok $1" >&"$results"
	printf '%s\n' "${@:2}" | tail -n 60 | sed 's/^/#   /' >&"$results"
	return 1
}

# check NAME COMMAND...: the command succeeds
check() {
	local output

	if output=$("${@:2}" 2>&1); then pass "$1"; else fail "$1" "failed: ${*:2}" "$output"; fi
}

# refuses NAME REGEX COMMAND...: the command fails, with this message
refuses() {
	local output

	if output=$("${@:3}" 2>&1); then fail "$1" "succeeded: ${*:3}" "$output"; else matches "$1" "$2" "$output"; fi
}

# equals NAME EXPECTED ACTUAL
equals() {
	if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" "$(diff --label expected --label got -u <(echo "$2") <(echo "$3"))"; fi
}

# between NAME LOW HIGH ACTUAL: whole numbers, ends included
between() {
	if [[ $4 =~ ^-?[0-9]+$ && $4 -ge $2 && $4 -le $3 ]]; then pass "$1"; else fail "$1" "expected $2 to $3, got: $4"; fi
}

# matches NAME REGEX TEXT: some line does
matches() {
	if grep -qE -- "$2" <<<"$3"; then pass "$1"; else fail "$1" "$3" "no line above matches: $2"; fi
}

# lacks NAME REGEX TEXT: no line does
lacks() {
	if grep -qE -- "$2" <<<"$3"; then fail "$1" "$3" "a line above matches: $2"; else pass "$1"; fi
}

# feature NAME: this file reproduces defects of that row of the README's table, so "make compare" runs it
feature() {
	feature=$1
}

# shows stock|patched CASE RESULT: what "make compare" prints for that side of a reproducer
shows() {
	printf '# evidence\t%s\t%s\t%s\t%s\n' "${feature-}" "$2" "$1" "${3%%$'\n'*}" >&"$results"
}

# findings: the first violation or kernel warning of the last run, for "shows"
findings() {
	sed -nE 's/^perf-vm: (violation|kernel): //p' "$work/notices" | grep -m 1 . || echo "no violation or warning"
}

# vm_unchecked ARG...: perf-vm, for a run that is meant to provoke a violation or a warning.
# They land in the file "notices", with the events that are not modelled.
vm_unchecked() {
	"$root/scripts/perf-vm" --timeout 300 --notices "$work/notices" "$@" </dev/null
}

# vm ARG...: perf-vm. A violation, a kernel warning, a panic or a hang fails the test by itself.
vm() {
	local status

	vm_unchecked --strict --log "$work/kernel.log" "$@"
	status=$?
	[[ $status != 12[45] ]] ||
		fail "the guest runs cleanly" "$(tail -n 40 "$work/kernel.log")" "$(cat "$work/notices")" "perf-vm ${*:1:8}"
	return "$status"
}
