# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The settings that every compile shares. A workspace is a folder with linux/ and its object folders in it.

jobs=${JOBS:-$(nproc)}
[[ $jobs =~ ^[1-9][0-9]*$ ]] || die "JOBS=$jobs is not a positive number"

# Our own make's variables and job server mean nothing to these builds.
unset MAKEFLAGS MAKELEVEL MFLAGS OUT PREFIX DESTDIR

# With paths relative to the workspace, the stock kernel, the patched one and other clones share objects.
export CCACHE_DIR=$cache/ccache CCACHE_NOHASHDIR=1

# kbuild OBJECTS ARG...: run kbuild on the source that lies beside the folder OBJECTS
kbuild() {
	CCACHE_BASEDIR=${1%/*} KBUILD_BUILD_USER=perf-x86 KBUILD_BUILD_HOST=perf-x86 \
		make -C "${1%/*}/linux" -j"$jobs" O="$1" ARCH=x86 LOCALVERSION= \
		CC="ccache gcc" HOSTCC="ccache gcc" "${@:2}"
}

# configure OBJECTS FRAGMENT...: tinyconfig and the fragments, of which a later one wins
configure() {
	local obj=$1
	shift

	kbuild "$obj" tinyconfig
	# merge_config.sh splits its arguments at blanks.
	cat "$@" >"$obj/fragments"
	(cd "$obj" && ../linux/scripts/kconfig/merge_config.sh -m .config fragments)
	kbuild "$obj" olddefconfig
}

# make_perf OBJECTS ARG...: the same for tools/perf
make_perf() {
	local options

	mapfile -t options < <(grep '^[A-Z]' "$root/configs/perf.options")
	mkdir -p "$1"
	# That option holds an absolute path which ccache does not rewrite.
	CCACHE_BASEDIR=${1%/*} CCACHE_IGNOREOPTIONS='-Wp,-MT,*' \
		make -C "${1%/*}/linux/tools/perf" -f Makefile.perf -j"$jobs" O="$1" \
		CC="ccache gcc" HOSTCC="ccache gcc" "${options[@]}" "${@:2}"
}

# build_kernel OBJECTS FRAGMENT...
build_kernel() {
	local obj=$1 linux=${1%/*}/linux wanted missing
	shift

	# Configuring afresh gives the same .config, unless a fragment or a Kconfig file has changed.
	wanted=$({ cat "$@"; git -C "$linux" diff base -- '*Kconfig*'; git -C "$linux" rev-parse base; } | digest)
	if [ "$wanted" != "$(cat "$obj/configured" 2>/dev/null)" ]; then
		configure "$obj" "$@"
		if missing=$(grep -h ^CONFIG "$@" | grep -vxFf "$obj/.config"); then
			echo "warning: this kernel does not take:" "$missing"
		fi
		echo "$wanted" >"$obj/configured"
	fi
	kbuild "$obj" bzImage
}

# build_perf OBJECTS VARIABLE...
build_perf() {
	make_perf "$@" "$1/perf"
	# Where "perf test" looks for its shell tests.
	ln -sfT ../linux/tools/perf "$1/source"
}

# begin_build PART: one build of a part at a time
begin_build() {
	make_build_folder
	lock "$build/$1.build.lock"
}
