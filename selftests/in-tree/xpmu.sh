#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: xpmu.sh [PROGRAM]...
#
# Run these programs, or those that suit this machine's PMU.
bin=$(dirname "$0")/bin
# shellcheck source=/dev/null
. "$bin/ktap_helpers.sh"

skip() {
	ktap_skip_all "$1"
	exit "$KSFT_SKIP"
}

# The others are for the emulator, or for a table that must be forced.
programs_for() {
	filtered="counting_test groups_test sampling_test"

	case $(uname -m)/$(cat "$1/xpmu_table") in
	arm*/arm11*) echo events_test attr_test unfiltered_test ;;
	arm*/cortex-a[89] | arm*/armv7-pmuv1) echo events_test attr_test sysfs_test unfiltered_test ;;
	arm*) echo events_test attr_test sysfs_test "$filtered" ;;
	ppc/*) echo swtlb_test swtlb_sampling_test ;;
	ppc64*/power[89] | ppc64*/power1[01]) echo events_test power_test "$filtered" ;;
	*) echo events_test "$filtered" ;;
	esac
}

ktap_print_header
for table in /sys/bus/event_source/devices/*/caps/xpmu_table; do
	break
done
[ -f "$table" ] || skip "xpmu is not driving this machine's PMU"
[ "$(id -u)" = 0 ] || skip "the tests need root"
ls /sys/kernel/debug/xpmu_* >/dev/null 2>&1 ||
	skip "the tests need CONFIG_XPMU_SELFTESTS=y, and debugfs mounted"

# shellcheck disable=SC2046 # a list of words
[ $# -gt 0 ] || set -- $(programs_for "${table%/*}")
ktap_set_plan $#

log=$(mktemp)
trap 'rm "$log"' EXIT
for program; do
	"$bin/$program" >"$log" 2>&1
	status=$?
	sed 's/^/# /' "$log"
	if [ $status = 0 ]; then
		ktap_test_pass "$program"
	else
		ktap_test_fail "$program"
	fi
done
ktap_finished
