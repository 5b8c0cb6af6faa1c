# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the model and the kernel had to say about a run.

# faults KERNEL_LOG QEMU_LOG: signs that the driver or the kernel did wrong
faults() {
	sed -n 's/^.*x86-pmu: \(violation: \)/\1/p' "$2"
	tr -d '\r' <"$1" | sed -nE 's/^\[[ 0-9.]+\] //
		/WARNING:|BUG:|Oops|UBSAN:|unchecked MSR access|NMI received for unknown reason|unknown NMI/ s/^/kernel: /p'
}

# unmodelled QEMU_LOG: events that counted zero because the model lacks them
unmodelled() {
	sed -n 's/^.*x86-pmu: \(not modelled: \)/\1/p' "$1"
}

# casualties KERNEL_LOG MIB: processes that the guest's kernel or its init had to kill
casualties() {
	local remedy="The guest has $2 MiB: give it more with --memory."

	tr -d '\r' <"$1" | sed -nE "
		s/.*Out of memory: Killed process [0-9]+ \((.*)\) total-vm.*/out of memory: '\1' was killed. $remedy/p
		s/.*(deadlocked on memory|Out of memory and no killable).*/out of memory: the kernel could not go on. $remedy/p
		s/^\[[ 0-9.]+\] perf-vm: //p" | uniq
}
