# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Run the series' "perf test" cases in a guest, with our perf and with the stock one.
. "$(dirname "${BASH_SOURCE[0]}")/../lib/cases.sh"

# shell_test NAME VM_OPTION...: run $example, if it is set, into SIDE/example, and then one of perf's shell tests.
# Standard input has the cases and their symptoms, as for contrast_cases.
shell_test() {
	# shellcheck disable=SC2016
	stock_status=1 both_perfs "${@:2}" -- bash -c 'eval "$1"; eval "$2" &>example; "$3" 2>&1' - \
		"$few_symbols" "${example-}" "$build/linux/tools/perf/tests/shell/$1.sh"
	contrast_cases shell_test_cases output
}

# suites CASES CPU DESCRIPTION...: two checks of suites that are built into perf, and have so many cases
suites() {
	vm --cpu "$2" -- "${merged[@]}" perf test -F -v "${@:3}" >suites
	lacks "no built-in case fails" 'FAILED' "$(cat suites)"
	equals "the built-in cases run" "$1" "$(count ': Ok$' suites)"
}
