# SPDX-License-Identifier: GPL-2.0
#
# The tests that run on the machine under test. They are static, so OUTPUT can
# be copied to a board:  make KDIR=linux-6.12 CROSS_COMPILE=... OUTPUT=...
# LIBXPMU is a libxpmu.o for that machine; without it, the library is compiled too.

ifeq ($(and $(KDIR),$(OUTPUT)),)
$(error set KDIR to a Linux source tree and OUTPUT to a folder)
endif

include ../../tools/sources.mk

LIBXPMU := $(XPMU_SOURCES) ../kernel/test-constraints.c
KSELFTEST := $(KDIR)/tools/testing/selftests
CC := $(CROSS_COMPILE)gcc
CFLAGS := $(XPMU_CFLAGS) -O2 -Werror -isystem $(KSELFTEST)
# Debian's armel is ARMv5, which has no instruction for a 64-bit atomic load.
LDLIBS := $(if $(filter %-gnueabi,$(shell $(CC) -dumpmachine)),-latomic)

PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(wildcard *.c)))
SCRIPTS := $(addprefix $(OUTPUT)/,$(wildcard *.sh))
# These are in part assembly, so no other architecture builds them.
X86_SOURCES := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),$(wildcard x86/*.c x86/lib/*.c))
X86_PROGRAMS := $(patsubst x86/%.c,$(OUTPUT)/%,$(filter-out x86/lib/%,$(X86_SOURCES)))

.PHONY: all tidy
all: $(PROGRAMS) $(X86_PROGRAMS) $(SCRIPTS) $(OUTPUT)/ktap_helpers.sh

$(PROGRAMS): $(OUTPUT)/%: %.c $(wildcard lib/*) | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c %.o,$^) $(LDLIBS)

$(X86_PROGRAMS): $(OUTPUT)/%: x86/%.c $(wildcard lib/* x86/lib/*) ../kernel/x86-course.h | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c,$^)

$(OUTPUT)/plan_test: $(LIBXPMU)

$(SCRIPTS): $(OUTPUT)/%: % | $(OUTPUT)
	install $< $@

$(OUTPUT)/ktap_helpers.sh: $(KSELFTEST)/kselftest/ktap_helpers.sh | $(OUTPUT)
	install $< $@

$(OUTPUT):
	mkdir -p $@

tidy:
	clang-tidy --quiet $(wildcard *.c lib/*.c) $(X86_SOURCES) -- $(CFLAGS)
