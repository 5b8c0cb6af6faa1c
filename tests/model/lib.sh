# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The programs tests/programs/model-*.c print their own "ok" and "not ok" lines.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# guest RUNNER SCRIPT OPTION...: run SCRIPT, with those programs in its PATH
guest() {
	PATH=$programs:$PATH "$1" "${@:3}" -- bash -ec "$2" || fail "the guest's script runs to its end" "$2"
}

# notices NAME LINE...: these are all that the model and the kernel said about the last run.
# Tests that raise NMIs behind the driver's back are bound to get its complaints.
notices() {
	equals "$1" "$(printf '%s\n' "${@:2}")" \
		"$(sed '/NMI received for unknown reason/d; s/^perf-vm: //' notices 2>/dev/null)"
}
