#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# For a test that is a list of cases: functions that return 0, 1 to fail or 2 to skip.

tmpdir=$(mktemp -d /tmp/__perf_test.cases.XXXXX)
trap 'rm -rf "${tmpdir}"' EXIT
# shellcheck disable=SC2034
data="${tmpdir}/perf.data"
out="${tmpdir}/out"

failed_with() {
  echo "exit status $1" >> "${tmpdir}/command"
  return "$1"
}

# Run a command, and keep what it prints for says().
run() {
  echo "\$ $*" > "${tmpdir}/command"
  "$@" > "${out}" 2>&1 || failed_with $?
}

says() {
  grep -q -E -e "$1" "${out}"
}

# perf record, without the work that only a report needs.
record() {
  run perf record -o "${data}" -B --no-bpf-event --synth=no "$@"
}

# The argument of -e in the last command that perf suggested.
suggested_events() {
  sed -n -E "s/.* -e '?([^' ]+)'?\$/\1/p" "${out}" | tail -n 1
}

# Run the cases that the arguments name. Returns the test's status.
run_cases() {
  local name status=2

  for name in "$@"
  do
    "${name}"
    case $? in
    0)
      echo "${name} [Success]"
      [ ${status} = 1 ] || status=0
      ;;
    2)
      echo "${name} [Skipped]"
      ;;
    *)
      cat "${tmpdir}/command" "${out}"
      echo "${name} [Failed]"
      status=1
      ;;
    esac
  done
  return ${status}
}
