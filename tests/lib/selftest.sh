# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that run the series' selftests in a guest.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# verdict OUTPUT CASE: how the case ended, with the first expectation that it missed
verdict() {
	if grep -qE "^ok [0-9]+ \\w+\\.$2\$" <<<"$1"; then
		echo passes
	else
		echo "fails: $(sed -nE "s/^# [^ :]+:[0-9]+:$2:Expected /expected /p; s/^# $2: //p" <<<"$1")"
	fi
}

# passes WHERE OUTPUT CASE...: each of these cases ran, and passed
passes() {
	local name

	for name in "${@:3}"; do
		matches "$1: $name" "^ok [0-9]+ \\w+\\.$name\$" "$2"
		[ "$1" = stock ] || shows patched "${name//_/ }" "$(verdict "$2" "$name")"
	done
}

# fails_on_stock OUTPUT CASE...: each of these cases shows a defect of the stock kernel
fails_on_stock() {
	local name

	for name in "${@:2}"; do
		matches "fails on stock: $name" "^not ok [0-9]+ \\w+\\.$name\$" "$1"
		shows stock "${name//_/ }" "$(verdict "$1" "$name")"
	done
}
