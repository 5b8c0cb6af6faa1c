# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every tests/**/*.test sources: the checks, guests, and the comparison with stock.
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"
. "$root/tests/lib/contrast.sh"
. "$root/tests/lib/stock-results.sh"
. "$root/vm/cpus.sh"

perf_vm=$root/scripts/perf-vm
programs=$build/programs
selftests=$build/selftests
with_sample_rate=$root/tests/lib/with-sample-rate

# The lockup detector preempts even a real-time task, every 4 seconds. This leaves the first 24 free of that.
no_preemption=(--append watchdog_thresh=60)

# Where our kernel and perf are built. Under "make coverage", $COVERAGE is the folder that collects the counts.
our_build=$build${COVERAGE:+/coverage}
read_cpus

# with_gcov COMMAND VM_ARG...: with the builds of "make coverage" in place of our usual ones
with_gcov() {
	local -A builds=([--kernel]=$our_build/linux-obj/arch/x86/boot/bzImage [--perf]=$our_build/perf-obj/perf)
	local argument previous=none command=()

	for argument in "$1" --kernel patched --perf patched "${@:2}"; do
		[ "$argument" != patched ] || argument=${builds[$previous]:-patched}
		command+=("$argument")
		previous=${argument:-none}
	done
	PERF_VM_HOOK=$root/tests/coverage/collect "${command[@]}"
}

# vm_unchecked ARG...: perf-vm, for a run that is meant to provoke a violation or a warning.
# They land in the file "notices", with the events that are not modelled.
vm_unchecked() {
	local through=()

	if [ -n "${COVERAGE-}" ]; then
		through=(with_gcov)
	elif uses_stock --kernel "$@" || uses_stock --perf "$@"; then
		# Other builds than the two usual ones are not replayed.
		[[ " $* " =~ \ --(kernel|perf)\ [^\ ]*/ ]] || through=(run_or_replay)
	fi
	"${through[@]}" "$perf_vm" --timeout 300 --notices notices "$@" </dev/null
}

# vm ARG...: perf-vm. A violation, a kernel warning, a panic or a hang fails the test, even in a condition.
vm() {
	local status=0

	vm_unchecked --strict --log kernel.log "$@" || status=$?
	[[ $status != 12[45] ]] || fail "the guest runs cleanly" "$(tail -n 40 kernel.log)" "$(cat notices)" "perf-vm ${*:1:8}"
	return "$status"
}

# take_cpus_with FEATURE: set $cpus to those, or to the one that CPU names if it is among them
take_cpus_with() {
	mapfile -t cpus < <(cpus_with "$1")
	if [ "${CPU-}" ] && cpu_has "$(cpu_name "$CPU")" "$1"; then choose_cpus "${cpus[@]}"; fi
}

# on_each_cpu COMMAND...: run it in a folder for each of $cpus, whose name is in $cpu and heads each check
on_each_cpu() {
	local cpu for_cpu

	for cpu in "${cpus[@]}"; do
		for_cpu=$cpu
		mkdir -p "$cpu"
		pushd "$cpu" >/dev/null || return
		"$@"
		popd >/dev/null || return
	done
}

no_findings='no violation or warning'

# findings: the violations and kernel warnings of the last run in this folder
findings() {
	local found

	found=$(sed -nE 's/^perf-vm: (violation|kernel): //p' notices)
	echo "${found:-$no_findings}"
}

# The first line of a guest's script that records often and needs no kernel symbols,
# whose reading is most of what a short perf record costs.
few_symbols='grep -E " _(s|e)?(text|data)$" /proc/kallsyms >kallsyms; mount --bind kallsyms /proc/kallsyms'
