#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The perf command, unmodified, on an ARMv7 PMU.
# shellcheck disable=SC2317 # the tests are called by name
# shellcheck source=/dev/null
. "$(dirname "$0")/ktap_helpers.sh"

WORKLOAD=$(dirname "$0")/workload
LENGTH=400000000
# As in lib/system.h
KERNEL_COST=${KERNEL_COST:-1}
# What that adds to the million instructions that the kernel runs for the workload
SLOWNESS=$(((KERNEL_COST - 1) * 1000000))
CGROUPS=/sys/fs/cgroup
OUT=$(mktemp -d)
trap 'rm -r "$OUT"' EXIT

stat() {
	perf stat -x ';' -o "$OUT/stat" "$@" >/dev/null && sed -n '/;/s/^/# /p' "$OUT/stat"
}

# count EVENT [COLUMN]: column 1 is the count, 5 the share of the time that it ran.
count() {
	awk -F ';' -v event="$1" -v column="${2:-1}" '$3 == event { print $column; exit }' \
		"$OUT/stat"
}

# within WHAT LOW VALUE HIGH
within() {
	awk -v low="$2" -v value="$3" -v high="$4" \
		'BEGIN { exit !(value ~ /^[0-9.]+$/ && low <= value + 0 && value + 0 <= high) }' &&
		return
	echo "# not true: $1 is in range (it is '$3', and the range $2 to $4)"
	return 1
}

# counted LOW EVENT HIGH
counted() {
	within "the count of $2" "$1" "$(count "$2")" "$3"
}

ran_throughout() {
	within "the running time of $1" 100 "$(count "$1" 5)" 100
}

record() {
	perf record --quiet -o "$OUT/data" "$@" "$WORKLOAD"
}

share() {
	perf report -i "$OUT/data" --stdio --quiet --no-children -g none --sort symbol 2>/dev/null |
		awk -v symbol="$1" '$3 == symbol { print $1 + 0 }'
}

profile_splits_75_25() {
	echo "# $(share three_quarters)% and $(share one_quarter)%"
	# The kernel's samples come out of both shares.
	within three_quarters $((73 - 75 * SLOWNESS / LENGTH)) "$(share three_quarters)" 77 &&
		within one_quarter $((23 - 25 * SLOWNESS / LENGTH)) "$(share one_quarter)" 27
}

stat_rff_and_instructions() {
	stat -e rff,instructions:u "$WORKLOAD" &&
		counted $LENGTH instructions:u $((LENGTH + 50000)) &&
		counted $((LENGTH / 2)) rff $((LENGTH * 4))
}

stat_system_wide() {
	stat -a -e rff -- sleep 1 && counted 1000 rff 1e11 && ran_throughout rff
}

stat_default_events() {
	stat "$WORKLOAD" && counted $((LENGTH / 2)) cycles $((LENGTH * 4)) &&
		counted $LENGTH instructions $((LENGTH * 102 / 100 + SLOWNESS))
}

stat_event_by_name() {
	stat -e inst_retired:u "$WORKLOAD" && counted $LENGTH inst_retired:u $((LENGTH + 50000))
}

stat_ten_multiplexed() {
	event=instructions:u
	stat -e "$(yes $event | head -n 10 | paste -s -d ,)" "$WORKLOAD" || return
	[ "$(grep -c "$event" "$OUT/stat")" = 10 ] || return
	grep "$event" "$OUT/stat" | while IFS=';' read -r scaled _ _ _ ran _; do
		within "the scaled count" $((LENGTH * 99 / 100 - SLOWNESS)) "$scaled" \
			$((LENGTH * 101 / 100 + SLOWNESS)) &&
			within "the running time" 1 "$ran" 90 || return
	done
}

stat_user_and_kernel_cycles() {
	stat -e '{cycles:u,cycles:k}' "$WORKLOAD" &&
		counted $((LENGTH / 2)) cycles:u $((LENGTH * 4)) &&
		counted 1000 cycles:k $((LENGTH / 20)) && ran_throughout cycles:k
}

stat_for_each_cgroup() {
	mkdir "$CGROUPS/xpmu-busy" "$CGROUPS/xpmu-idle" || return
	# shellcheck disable=SC2016 # for the inner shell
	stat -a -e instructions:u --for-each-cgroup xpmu-busy,xpmu-idle -- \
		sh -c 'echo 0 >"$0/xpmu-busy/cgroup.procs" && exec "$1"' "$CGROUPS" "$WORKLOAD"
	rmdir "$CGROUPS/xpmu-busy" "$CGROUPS/xpmu-idle" &&
		counted $LENGTH instructions:u $((LENGTH + 50000)) &&
		grep -q '^<not counted>;;instructions:u;xpmu-idle;' "$OUT/stat"
}

record_default_event() {
	record && perf evlist -i "$OUT/data" | grep -q '^cycles' && profile_splits_75_25
}

record_with_call_chains_and_addresses() {
	record -g -d -c $((100003 * KERNEL_COST)) -e rff && profile_splits_75_25
}

# Samples of a shell find its stack pointer at multiples of four too.
record_with_stack_dumps() {
	perf record --quiet -o "$OUT/data" --call-graph dwarf -c 20011 sh -c true &&
		record --call-graph dwarf -c 2000003 && profile_splits_75_25
}

set -- stat_rff_and_instructions stat_system_wide stat_default_events stat_event_by_name \
	stat_ten_multiplexed stat_user_and_kernel_cycles stat_for_each_cgroup \
	record_default_event record_with_call_chains_and_addresses record_with_stack_dumps

ktap_print_header
ktap_set_plan $#
for name; do
	if "$name"; then
		ktap_test_pass "$name"
	else
		ktap_test_fail "$name"
	fi
done
ktap_finished
