# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that run a program of Debian's on the stock kernel and on ours.
. "$(dirname "${BASH_SOURCE[0]}")/../../lib/test.sh"

# lost: the lines that only the stock kernel gives
lost() {
	select_lines -vxFf patched/output stock/output
}

# On Family 15h, the generic node events and 0xfff are northbridge codes. The stock kernel's lost constraints
# let them onto a core counter, which cannot count them: see tests/kernel/fixes/amd-brs-stub.test.
lost_but_for_northbridge_codes() {
	if cpu_has "$1" northbridge; then lost | select_lines -viE '(_|::|lists )node\>|counts rf000000ff'; else lost; fi
}
