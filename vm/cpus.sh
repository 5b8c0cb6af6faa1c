# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The emulated CPUs, as QEMU's arguments.

cpu_names=(sandybridge ivybridge bulldozer zen2 pantherlake)

# cpu_name TEXT: print its plain form, or die. "Sandy Bridge" and "zen-2" will do.
cpu_name() {
	local name=${1//[ _-]/}

	[[ $name && " ${cpu_names[*]} " == *" ${name,,} "* ]] || die "unknown CPU '$1'. There are: ${cpu_names[*]}"
	echo "${name,,}"
}

# describe_cpu NAME VCPUS THREADS NODES: set qemu_cpu and qemu_smp, or die
describe_cpu() {
	case $1 in
	# Linux allows PEBS only on this stepping, and with recent microcode.
	sandybridge) qemu_cpu=SandyBridge,stepping=7,ucode-rev=0x2f00000000 ;;
	ivybridge) qemu_cpu=IvyBridge ;;
	# TCG hangs Linux when it has XSAVE without XSAVEOPT.
	bulldozer) qemu_cpu=Opteron_G5,xsaveopt=on,svm=off ;;
	zen2) qemu_cpu=EPYC-Rome,svm=off ;;
	pantherlake)
		(($3 == 1)) || die "pantherlake has one thread per core"
		(($4 == 1)) || die "pantherlake has one node"
		qemu_cpu='Broadwell-noTSX,model=0xcc,stepping=3,model-id=Intel Core Processor (Panther Lake)'
		;;
	esac
	# "check" would list the features of the real CPU that TCG lacks.
	qemu_cpu+=,check=off,pmu-model=$1
	qemu_smp=$2,threads=$3,sockets=$4
}
