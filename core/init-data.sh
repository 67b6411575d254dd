#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# Usage: init-data.sh OBJECT
#
# Make a table file's constants init data. A mark in the source would be needed on each
# array, and could not reach the strings.
#
# A file with a function, a variable or a global of its own is left as it is, for those
# could lead to its constants after boot.
set -eu

# Unquoted, for Kbuild's tools may come with options.
headers=$($OBJDUMP --section-headers "$1")
globals=$($NM --extern-only --defined-only "$1")
[ -z "$globals" ] || exit 0

# A line has the number, the name and the size.
renames=$(printf '%s\n' "$headers" | awk '
	$1 !~ /^[0-9]+$/ || $3 ~ /^0+$/ { next }
	$2 ~ /^\.(rodata|data\.rel\.ro)/ {
		renames = renames " --rename-section " $2 "=.init.rodata" $2
		next
	}
	$2 ~ /^\.(text|s?data)/ { stays = 1 }
	END { if (!stays) print renames }')

# shellcheck disable=SC2086 # section names have no blanks
[ -z "$renames" ] || $OBJCOPY $renames "$1"
