# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The emulated CPUs, as QEMU's arguments.

cpu_names=(sandybridge bulldozer zen2 pantherlake)

# describe_cpu NAME VCPUS THREADS NODES: set qemu_cpu and qemu_smp, or die
describe_cpu() {
	case $1 in
	sandybridge | pantherlake) qemu_cpu=SandyBridge ;;
	bulldozer) qemu_cpu=Opteron_G5,+xsaveopt ;;
	zen2) qemu_cpu=EPYC-Rome ;;
	esac
	qemu_smp=$2,threads=$3,sockets=$4
}
