#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Groups that do not fit

shelldir=$(dirname "$0")
# shellcheck source=lib/cases.sh
. "${shelldir}"/lib/cases.sh

# The first core PMU, and its first CPU.
for dir in /sys/bus/event_source/devices/*
do
  [ -e "${dir}/cpus" ] || [ "${dir##*/}" = cpu ] && break
done
pmu=${dir##*/}
cpu=$(grep -s -o -E '^[0-9]+' "${dir}/cpus" || echo 0)

# misses N: that many events, labelled m1 to mN
misses() {
  seq -s, -f "${pmu}/branch-misses,name=m%g/u" "$1"
}

# Run perf stat, and keep its counts in $counts.
counts="${tmpdir}/counts"
count() {
  run perf stat -x, -o "${counts}" "$@" taskset -c "${cpu}" sleep 0.1
}

# It takes a driver that checks groups.
too_many="{$(misses 3),faults:u,$(misses 32 | cut -d, -f7-)}"
count -e "${too_many}" && room=$(grep -c -E '^<not counted>,,m' "${counts}") &&
  [ "${room}" -gt 1 ] && [ "${room}" -lt 32 ] || exit 2

names_the_clash() {
  says "^These $((room + 1)) events do not fit.*: $(seq -s', ' -f m%g $((room + 1)))\$"
}

stat_clash() {
  count -e "${too_many}" && names_the_clash &&
    count -e "$(suggested_events)" && ! says 'do not fit' &&
    ! grep -q 'not supported' "${counts}" && [ "$(grep -c -E ',m[0-9]+,' "${counts}")" = 32 ]
}

# This encoding has one fixed counter on Intel. The first refusal is not the tightest.
smaller_clash_later() {
  local late="${pmu}/event=0,umask=3,name=late/u"

  grep -q GenuineIntel /proc/cpuinfo && count -e "{${late},${late}}" &&
    grep -q 'not supported' "${counts}" || return 2
  count -e "{$(misses 30),${late},${late}}" && says '^These 2 events do not fit.*: late, late$'
}

record_clash() {
  ! record -e "${too_many}" true && names_the_clash
}

timer_leads_every_part() {
  ! record -e "{cpu-clock:u,$(misses $((room + 1)))}:S" true &&
    says "-e '\{cpu-clock:u,[^}]*\}:S,\{cpu-clock:u,[^}]*\}:S'\$"
}

weak_group() {
  record -e "${too_many}:W" true && ! says 'do not fit'
}

# The members of a group have the same running time.
weak_parts() {
  count -e "{$(misses 32)}:W" && ! grep -q 'not supported' "${counts}" &&
    [ "$(grep -E ',m[12],' "${counts}" | cut -d, -f4 | uniq | wc -l)" = 1 ] &&
    run perf stat --explain -e "{$(misses 32)}:W" true &&
    [ "$(grep -c "on ${pmu}" "${out}")" -le $((32 / (room - 1) + 1)) ]
}

# The parts leave a pinned event its counter. A group that opens is left as it is.
weak_and_starved() {
  local hog="${pmu}/branches,name=hog/uD"

  count -e "${hog},{$(misses $((room + 1)))}:W" &&
    [ "$(grep -c -E '^[0-9]+,,m' "${counts}")" = $((room + 1)) ] &&
    count -e "${hog},{$(misses "${room}")}:W" && is_starved
}

# beside MEMBERS: m1 is counted in a group with those
beside() {
  count -C "${cpu}" -e "{$1}" && grep -q -E '^[0-9]+,,m1,' "${counts}" && ! says WARNING
}

other_pmus() {
  perf stat -a -e cs true > /dev/null 2>&1 || return 2
  # The kernel refuses a breakpoint that is not aligned.
  beside "$(misses 1),duration_time" && beside "duration_time,$(misses 2)" &&
    beside "$(misses 1),mem:0x1001/8:w" && beside "mem:0x1001/8:w,$(misses 2)"
}

csv_stays_clean() {
  run perf stat -x, -e "${too_many}" true && ! grep -q -v -E '^[^,]*(,[^,]*){6}$' "${out}"
}

is_starved() {
  says "group of 'm1' opens, but cannot get its counters" && says '^Split the group' &&
    says 'In its way is (hog, which is pinned|the NMI watchdog)'
}

# A pinned event takes one of the counters that the group needs.
starved_group() {
  local events
  events="cs:D,${pmu}/branches,name=hog/uD,{$(misses "${room}")}"

  count -e "${events}" && is_starved && ! says 'way is cs' &&
    record -e "${events}" taskset -c "${cpu}" true &&
    is_starved && ! run perf stat --explain -e "${events}" true && is_starved
}

# The split of a group that does not even open leaves the pinned event its counter too.
split_beside_pinned() {
  local hog="${pmu}/branches,name=hog/uD"

  count -e "${hog},{$(misses 32)}" && count -e "${hog},$(suggested_events)" &&
    ! says 'cannot get its counters'
}

starved_exclusive() {
  local events="${pmu}/branch-misses,name=hog/uDe,${pmu}/branches,name=shy/ue"

  count -e "${events}" && says "exclusive event 'shy' never ran" && says 'hog, which is pinned' &&
    record -e "${events}" taskset -c "${cpu}" true && says "exclusive event 'shy' never ran"
}

many_starved() {
  count -e "${pmu}/branch-misses/uDe,$(seq -s, -f "${pmu}/branches,name=b%g/ue" 7)" &&
    [ "$(grep -c "' never ran" "${out}")" = 4 ] && says '^The same goes for 3 more'
}

explain() {
  run perf record --explain -c 1000 -e "{$(misses 2)}:D" touch "${tmpdir}/ran" &&
    says "^group on ${pmu}, CPUs .*, pinned" && says '^  m2: period=1000$' &&
    ! run perf stat --explain -e "${too_many}" touch "${tmpdir}/ran" && names_the_clash &&
    [ ! -e "${tmpdir}/ran" ]
}

run_cases stat_clash smaller_clash_later record_clash timer_leads_every_part weak_group \
  weak_parts weak_and_starved other_pmus csv_stays_clean starved_group split_beside_pinned \
  starved_exclusive many_starved explain
