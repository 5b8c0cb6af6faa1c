# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Run perf on the host as if on another CPU: a sysfs of plain files, and mock-kernel.c.

machines=(hybrid sandybridge bulldozer zen2)
declare -A cpuid=(
	[hybrid]=GenuineIntel-6-CC-3 [sandybridge]=GenuineIntel-6-2A-7
	[bulldozer]=AuthenticAMD-21-2-0 [zen2]=AuthenticAMD-23-31-0
)

# put FOLDER FILE=TEXT...
put() {
	local entry

	mkdir -p "$1"/{format,events}
	for entry in "${@:2}"; do
		echo "${entry#*=}" >"$1/${entry%%=*}"
	done
}

# make_machines FOLDER
make_machines() {
	local machine pmus=bus/event_source/devices
	local core=(format/umask=config:8-15 format/edge=config:18 format/cmask=config:24-31
		events/instructions=event=0xc0 'events/cache-misses=event=0x2e,umask=0x41')
	local intel=("${core[@]}" format/event=config:0-7 events/cpu-cycles=event=0x3c
		events/branch-misses=event=0xc5 'events/inst_retired.any=event=0xc0,period=2000003')
	local amd=("${core[@]}" 'format/event=config:0-7,32-35' events/cpu-cycles=event=0x76 type=4)

	mocks=$1
	for machine in "${machines[@]}"; do
		put "$mocks/$machine/devices/system/cpu" {online,possible,present}=0-3
		put "$mocks/$machine/$pmus/software" type=1
		put "$mocks/$machine/$pmus/tracepoint" type=2
		put "$mocks/$machine/$pmus/breakpoint" type=5
	done
	put "$mocks/hybrid/$pmus/cpu_core" "${intel[@]}" type=4 cpus=0-1 'events/slots=event=0,umask=4' \
		'events/topdown-retiring=event=0,umask=0x80' 'events/topdown-fe-bound=event=0,umask=0x82'
	put "$mocks/hybrid/$pmus/cpu_atom" "${intel[@]}" type=9 cpus=2-3 format/acr_mask=config2:0-63 \
		'events/topdown-retiring=event=0xc2,umask=2'
	put "$mocks/sandybridge/$pmus/cpu" "${intel[@]}" type=4
	put "$mocks/zen2/$pmus/cpu" "${amd[@]}" format/pair=config1:0
	put "$mocks/bulldozer/$pmus/cpu" "${amd[@]}"
	put "$mocks/bulldozer/$pmus/amd_nb" type=9 cpumask=0 'format/event=config:0-7,32-35' format/umask=config:8-15
	gcc -O2 -Wall -D_GNU_SOURCE -shared -fPIC -o "$mocks/kernel.so" "$root/tests/perf/syntax/mock-kernel.c"
}

# on MACHINE COMMAND...
on() {
	SYSFS_PATH=$mocks/$1 TRACEFS_PATH=$mocks PERF_CPUID=${cpuid[$1]} PERF_CONFIG=/dev/null \
		LD_PRELOAD=$mocks/kernel.so "${@:2}"
}
