#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# The perf command, unmodified, on an ARMv7 PMU.
# shellcheck disable=SC2317 # the tests are called by name
# shellcheck source=/dev/null
. "$(dirname "$0")/ktap_helpers.sh"

WORKLOAD=$(dirname "$0")/workload
LENGTH=400000000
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

# within LOW VALUE HIGH
within() {
	awk -v low="$1" -v value="$2" -v high="$3" \
		'BEGIN { exit !(value ~ /^[0-9.]+$/ && low <= value + 0 && value + 0 <= high) }'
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
	within 73 "$(share three_quarters)" 77 && within 23 "$(share one_quarter)" 27
}

stat_rff_and_instructions() {
	stat -e rff,instructions:u "$WORKLOAD" &&
		within $LENGTH "$(count instructions:u)" $((LENGTH + 50000)) &&
		within $((LENGTH / 2)) "$(count rff)" $((LENGTH * 4))
}

stat_system_wide() {
	stat -a -e rff -- sleep 1 && within 1000 "$(count rff)" 1e11 &&
		within 100 "$(count rff 5)" 100
}

stat_default_events() {
	stat "$WORKLOAD" && within $((LENGTH / 2)) "$(count cycles)" $((LENGTH * 4)) &&
		within $LENGTH "$(count instructions)" $((LENGTH * 102 / 100))
}

stat_event_by_name() {
	stat -e inst_retired:u "$WORKLOAD" &&
		within $LENGTH "$(count inst_retired:u)" $((LENGTH + 50000))
}

stat_ten_multiplexed() {
	event=instructions:u
	stat -e "$(yes $event | head -n 10 | paste -s -d ,)" "$WORKLOAD" || return
	[ "$(grep -c "$event" "$OUT/stat")" = 10 ] || return
	grep "$event" "$OUT/stat" | while IFS=';' read -r scaled _ _ _ ran _; do
		within $((LENGTH * 99 / 100)) "$scaled" $((LENGTH * 101 / 100)) &&
			within 1 "$ran" 90 || return
	done
}

stat_user_and_kernel_cycles() {
	stat -e '{cycles:u,cycles:k}' "$WORKLOAD" &&
		within $((LENGTH / 2)) "$(count cycles:u)" $((LENGTH * 4)) &&
		within 1000 "$(count cycles:k)" $((LENGTH / 20)) &&
		within 100 "$(count cycles:k 5)" 100
}

record_default_event() {
	record && perf evlist -i "$OUT/data" | grep -q '^cycles' && profile_splits_75_25
}

record_with_call_chains_and_addresses() {
	record -g -d -c 100003 -e rff && profile_splits_75_25
}

set -- stat_rff_and_instructions stat_system_wide stat_default_events stat_event_by_name \
	stat_ten_multiplexed stat_user_and_kernel_cycles record_default_event \
	record_with_call_chains_and_addresses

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
