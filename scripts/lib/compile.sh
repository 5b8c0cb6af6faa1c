# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The settings that every compile shares. A workspace is a folder with linux/ and linux-obj/ in it.

jobs=${JOBS:-$(nproc)}
[[ $jobs =~ ^[1-9][0-9]*$ ]] || die "JOBS=$jobs is not a positive number"

# Our own make's variables and job server mean nothing to these builds.
unset MAKEFLAGS MAKELEVEL MFLAGS OUT PREFIX DESTDIR

# With paths relative to the workspace, the stock kernel, the patched one and other clones share objects.
export CCACHE_DIR=$cache/ccache CCACHE_NOHASHDIR=1

# kbuild WORKSPACE ARG...
kbuild() {
	CCACHE_BASEDIR=$1 KBUILD_BUILD_USER=perf-x86 KBUILD_BUILD_HOST=perf-x86 \
		make -C "$1/linux" -j"$jobs" O="$1/linux-obj" ARCH=x86 LOCALVERSION= \
		CC="ccache gcc" HOSTCC="ccache gcc" "${@:2}"
}
