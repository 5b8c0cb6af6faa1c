# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Kbuild with sparse. Source this after compile.sh.

build_sparse() {
	local tarball

	tarball=$("$root/scripts/source/download" sparse)
	mkdir -p "$build/sparse"
	tar -xf "$tarball" -C "$build/sparse" --strip-components=1 --no-same-owner
	make -C "$build/sparse" -j"$jobs" CC="ccache gcc" sparse
}

# kbuild_with_sparse OBJECTS ARG...
kbuild_with_sparse() {
	! on_debian || [ -x "$build/sparse/sparse" ] || build_sparse
	PATH=$build/sparse:$PATH kbuild "$@"
}

# sparse_ran LOG: kbuild goes on without a sparse that it finds too old
sparse_ran() {
	grep -q '^ *CHECK ' "$1" || die "sparse did not run"
}
