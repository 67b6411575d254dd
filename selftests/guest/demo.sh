#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# What `make demo` shows.
set -e

show() {
	printf '\n$ %s\n' "$1"
	sh -c "$1"
}

show 'dmesg | grep xpmu:'
show 'perf stat -e rff,instructions workload'
show 'perf record --quiet workload'
show 'perf report --stdio --quiet --percent-limit 1'
show 'xpmu plan cycles:u,cycles:k,L1-dcache-load-misses'
show 'xpmu why -- perf stat -e r108,cycles true 2>/dev/null'
