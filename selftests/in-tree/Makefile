# SPDX-License-Identifier: GPL-2.0
#
# This folder is tools/testing/selftests/xpmu in a kernel tree. The programs' sources
# are with the driver, for they share some of its files.

TEST_PROGS := xpmu.sh
TEST_GEN_FILES := bin

include ../lib.mk

.PHONY: $(OUTPUT)/bin
$(OUTPUT)/bin:
	$(Q)$(MAKE) -C $(top_srcdir)/drivers/perf/xpmu/selftests/guest KDIR=$(abspath $(top_srcdir)) \
		OUTPUT=$(abspath $@) CC='$(CC)' WERROR=
