# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# git, made to give the same bytes for everyone.

# Without the user's settings: diff.noprefix, apply.whitespace or core.autocrlf would change patches.
git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		command git -c core.excludesFile=/dev/null -c core.attributesFile=/dev/null "$@"
}

# as_project COMMAND...: with a fixed identity and time for what it commits
as_project() {
	GIT_AUTHOR_NAME=perf-x86 GIT_AUTHOR_EMAIL='' GIT_AUTHOR_DATE='@0 +0000' \
	GIT_COMMITTER_NAME=perf-x86 GIT_COMMITTER_EMAIL='' GIT_COMMITTER_DATE='@0 +0000' "$@"
}
