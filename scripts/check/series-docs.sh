# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sphinx builds the added pages.

# Sphinx also warns of links to the books that are left out, so only the added pages are judged.
check_docs() {
	local pages page

	go_to series
	mapfile -t pages < <(git -C "$linux" diff --name-only --diff-filter=A base series -- Documentation/)
	rm -rf "$workspace/docs"
	PATH=/usr/bin:$PATH run_logged kbuild "$workspace/docs" SPHINXDIRS=arch/x86 htmldocs
	for page in "${pages[@]%.rst}"; do
		[ -s "$workspace/docs/Documentation/output/${page#Documentation/}.html" ] || die "Sphinx did not write $page"
	done
	! grep -Ff <(printf '%s:\n' "${pages[@]}") "$workspace/output" || die "Sphinx finds fault with our pages"
}
