# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The machine that the options ask for, as QEMU's command line.

# choose OPTION VALUE PATH_IN_WORKSPACE
choose() {
	case ${2,,} in
	patched) built "$3" all ;;
	stock) built "stock/$3" stock ;;
	*)
		[[ -f $2 && -r $2 ]] || die "$1: '$2' is neither 'stock' nor a file that can be read"
		readlink -f -- "$2"
		;;
	esac
}

# share TAG PATH [OPTION]: offer a folder of the host's to the guest
share() {
	machine+=(-virtfs "local,path=${2//,/,,},mount_tag=$1,security_model=none,multidevs=remap${3:+,$3}")
}

# describe_machine KERNEL_LOG: set $machine
describe_machine() {
	local qemu image folder cmdline

	describe_cpu "$cpu" "$smp" "$threads" "$nodes"
	image=$(choose --kernel "$kernel" linux-obj/arch/x86/boot/bzImage)
	qemu=$(built qemu-obj/qemu-system-x86_64 all)
	folder=$(pwd -P) || die "the current folder is gone"

	# Emulated NMIs look slow, and the kernel would throttle sampling for it.
	cmdline="console=ttyS0 panic=-1 oops=panic softlockup_panic=1 no_timer_check tsc=reliable"
	cmdline+=" sysctl.kernel.panic_on_rcu_stall=1 sysctl.kernel.perf_cpu_time_max_percent=0$append"

	machine=(
		"$qemu" -nodefaults -no-user-config -no-reboot -display none
		-L /usr/share/seabios -L /usr/share/qemu
		-machine pc -accel 'tcg,thread=single' -cpu "$qemu_cpu$cpu_options" -smp "$qemu_smp" -m "$memory"
		-kernel "$image" -initrd "$build/vm/initramfs.cpio" -append "$cmdline"
		-serial "file:$1"
		-chardev 'socket,id=channel,fd=3' -device 'virtio-serial-pci,max_ports=2'
		-device 'virtserialport,chardev=channel,nr=1'
		-global virtio-9p-device.user-is-root=on
	)
	# An instruction takes 8 ns, so that time follows the guest's work and not the host's speed.
	[ "$host_clock" ] || machine+=(-icount shift=3)
	share root / readonly=on
	share folder "$folder"
	share tmp /tmp
	share shm /dev/shm
}
