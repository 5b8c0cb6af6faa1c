# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests that run our perf and the stock one on the machines of machines.sh.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
. "$root/tests/syntax/machines.sh"

perf=$build/perf-obj/perf
stock_perf=$build/stock/perf-obj/perf
make_machines "$work/machines"

# repeat N TEXT: joined by commas
repeat() {
	yes "$2" | head -n "$1" | paste -sd,
}
