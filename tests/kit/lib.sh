# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests of the hardware kit, which they find unpacked in perf-x86-kit/.
. "$(dirname "${BASH_SOURCE[0]}")/../lib/test.sh"

"$root/tests/kit/pack"
tar -xf "$build/perf-x86-kit.tar.gz"

# The guest's own file system makes the many starts of small programs quick.
cat >inside <<'END'
settings() {
	grep -H . /proc/sys/kernel/nmi_watchdog /proc/sys/kernel/perf_* /proc/sys/kernel/tainted /sys/devices/system/cpu/online
}
settings >before
mount -t tmpfs none /dev/shm
cp -r ../perf-x86-kit /dev/shm
/dev/shm/perf-x86-kit/run
settings >after
END

# judge_kit CPU: four checks of the run in this folder, which is that of $side
judge_kit() {
	local report probes=9

	# Family 10h lacks the events of three probes.
	[ "$1" != k10 ] || probes=6
	report=$(cat perf-x86-report.txt)
	equals "$1, $side: the kernel has no warning" '' "$(select_lines '^perf-vm: kernel' notices)"
	check "$1, $side: every setting is as before" cmp before after
	between "$1, $side: probes that agree with the model" "$probes" 100 "$(count ^agrees <<<"$report")"
	if [ "$side" = patched ]; then
		lacks "$1, $side: no result is wrong" '^(differs|wrong|fails)' "$report"
	else
		matches "$1, $side: it finds defects" '^wrong' "$report"
	fi
	note "$1, $side: $(sed -nE 's/^(agrees|differs|right|wrong|passes|fails|skipped): .*/\1/p' <<<"$report" | sort | uniq -c | xargs)"
	note "$(select_lines -E '^(differs|skipped)' <<<"$report" | paste -sd ';')"
}
