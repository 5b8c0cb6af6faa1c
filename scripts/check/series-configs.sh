# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The whole series builds in each configuration of configs/variants/.

# A variant that Kconfig has overruled would test nothing.
has_options() {
	! grep ^CONFIG "$1" | grep -vxFf "$obj/.config" &&
		! sed -n 's/^# \(CONFIG_\w*\) is not set/^\1=/p' "$1" | grep -f - "$obj/.config"
}

# It has no base to compare with, so no warning at all may come from a file that the series touches.
check_variant() {
	echo "=== ${1##*/}"
	run_logged configure "$obj" "${kernel_config[@]}" "$1"
	has_options "$1" || die "Kconfig does not take ${1##*/}"
	rm -rf "$obj/arch/x86/events"
	: >"$workspace/output"
	link_kernel
	! take_warnings | grep -Ff <(git -C "$linux" diff --name-only base series; echo modpost) ||
		die "${1##*/} gives warnings"
}

# They are numbered so that each has the least to rebuild after the one before it.
check_configs() {
	local variant

	go_to series
	for variant in "$root"/configs/variants/*.config; do
		unless_passed "$(digest <"$variant")" series kernel_paths check_variant "$variant"
	done
}
