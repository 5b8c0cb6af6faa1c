# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that run a program of Debian's on the stock kernel and on ours.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# on_both CPU COMMAND...: its output goes to the files "stock" and "patched"
on_both() {
	vm_unchecked --cpu "$1" --kernel=stock -- "${@:2}" >stock
	vm --cpu "$1" -- "${@:2}" >patched
}

# lost: the lines that only the stock kernel gives
lost() {
	grep -vxFf patched stock
}

# On Family 15h, the generic node events and 0xfff are northbridge codes. The stock kernel's lost constraints
# let them onto a core counter, which cannot count them: see tests/fixes/amd-brs-stub.test.
lost_but_for_northbridge_codes() {
	if [ "$1" = bulldozer ]; then lost | grep -viE '(_|::|lists )node\>|counts rf000000ff'; else lost; fi
}
