# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Judging the series' selftests and perf shell tests, which are lists of named cases.
# Either kind is first brought into one form, a line for each case: "NAME passes|skips|fails: WHY".
. "$(dirname "${BASH_SOURCE[0]}")/test.sh"

# Goes in front of a guest's command, to keep its standard error in order with its standard output.
# shellcheck disable=SC2016
merged=(sh -c '"$@" 2>&1' -)

# selftest_cases FILE: a program that ends before its plan does fails as a case of its own
selftest_cases() {
	awk '/^1\.\./ { planned += substr($1, 4) }
	     /^# +RUN / { why = ""; next }
	     /^# / && !/^# +(FAIL|OK) / { sub(/^# ([^ :]+:[0-9]+:[^ :]+:)?/, ""); why = why " " $0; next }
	     /^(not )?ok / {
		name = $1 == "not" ? $4 : $3
		sub(/.*\./, "", name)
		print name, ($1 == "not" ? "fails:" why : index($0, "# SKIP") ? "skips" : "passes")
		ran++
	     }
	     END { if (!planned || ran != planned) print "the_plan fails:", ran + 0, "of", planned + 0, "cases ran" }' "$1"
}

# shell_test_cases FILE: what a case prints comes before its verdict
shell_test_cases() {
	awk '/^[a-z_]+ \[(Success|Skipped|Failed)\]$/ {
		print $1, ($2 == "[Failed]" ? "fails:" why : $2 == "[Skipped]" ? "skips" : "passes")
		why = ""
		next
	     }
	     { $1 = $1; why = why " " $0 }' "$1"
}

# passes WHERE CASES NAME...: each of these has passed, and then one check that no other has failed
passes() {
	local name

	for name in "${@:3}"; do
		equals "$1: $name" "$name passes" "$(select_lines "^$name " <<<"$2")"
	done
	lacks "$1: no case fails" '^[^ ]+ fails' "$2"
}

# outcome READER FILE NAME
outcome() {
	"$1" "$2" | sed -n "s/^$3 //p"
}

# contrast_cases READER FILE: judge SIDE/FILE by the lines "NAME SYMPTOM" on standard input. Each is two checks:
# the case passes on ours, and on stock it fails with that symptom, or passes if the line names none. A symptom
# that begins with ? is one that timing decides: stock shows that, or passes.
# Two last checks find any failure that is not listed.
contrast_cases() {
	local name symptom listed=()

	while read -r name symptom; do
		if [[ $symptom == \?* ]]; then
			matches "stock: ${name//_/ }" "^passes\$|^fails: .*${symptom#\?}" "$(outcome "$1" "stock/$2" "$name")"
			side=patched control_passes "$1" "patched/$2" "$name"
		elif [ "$symptom" ]; then
			contrast "${name//_/ }" "^fails: .*$symptom" '^passes$' outcome "$1" "$2" "$name"
		else
			each_side control_passes "$1" "$2" "$name"
		fi
		listed+=(-e "^$name ")
	done
	each_side no_other_fails "$1" "$2" "${listed[@]}"
}

# control_passes READER FILE NAME
control_passes() {
	equals "$side: ${3//_/ }" passes "$(outcome "$@")"
}

# no_other_fails READER FILE GREP_ARG...
no_other_fails() {
	equals "$side: no other case fails" '' "$("$1" "$2" | select_lines -v "${@:3}" | select_lines '^[^ ]* fails')"
}
