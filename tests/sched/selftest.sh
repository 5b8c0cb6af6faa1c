# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that run the series' selftests in a guest.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# passes WHERE OUTPUT CASE...: each of these cases ran, and passed
passes() {
	local name

	for name in "${@:3}"; do
		matches "$1: $name" "^ok [0-9]+ \\w+\\.$name\$" "$2"
	done
}

# fails_on_stock OUTPUT CASE...: each of these cases shows a defect of the stock kernel
fails_on_stock() {
	local name

	for name in "${@:2}"; do
		matches "fails on stock: $name" "^not ok [0-9]+ \\w+\\.$name\$" "$1"
	done
}
