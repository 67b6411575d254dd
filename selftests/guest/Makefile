# SPDX-License-Identifier: GPL-2.0
#
# The tests that run on the machine under test. They are static, so OUTPUT can
# be copied to a board:  make KDIR=linux-6.12 CROSS_COMPILE=... OUTPUT=...

ifeq ($(and $(KDIR),$(OUTPUT)),)
$(error set KDIR to a Linux source tree and OUTPUT to a folder)
endif

KSELFTEST := $(KDIR)/tools/testing/selftests
CC := $(CROSS_COMPILE)gcc
CFLAGS := -std=gnu11 -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -isystem $(KSELFTEST)

PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(wildcard *.c)))
SCRIPTS := $(addprefix $(OUTPUT)/,$(wildcard *.sh))

.PHONY: all tidy
all: $(PROGRAMS) $(SCRIPTS) $(OUTPUT)/ktap_helpers.sh

$(PROGRAMS): $(OUTPUT)/%: %.c $(wildcard lib/*) | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $< $(wildcard lib/*.c)

$(SCRIPTS): $(OUTPUT)/%: % | $(OUTPUT)
	install $< $@

$(OUTPUT)/ktap_helpers.sh: $(KSELFTEST)/kselftest/ktap_helpers.sh | $(OUTPUT)
	install $< $@

$(OUTPUT):
	mkdir -p $@

tidy:
	clang-tidy --quiet $(wildcard *.c lib/*.c) -- $(CFLAGS)
