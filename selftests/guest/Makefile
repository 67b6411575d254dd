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
WERROR := -Werror
CFLAGS := $(XPMU_CFLAGS) -O2 $(WERROR) -isystem $(KSELFTEST)
# 32-bit PowerPC, and Debian's armel, which is ARMv5, have no instruction for a 64-bit atomic load.
LDLIBS := $(if $(filter powerpc-% %-gnueabi,$(shell $(CC) -dumpmachine)),-latomic)

PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(wildcard *.c)))
SCRIPTS := $(addprefix $(OUTPUT)/,$(wildcard *.sh))
# These are in part assembly, so only their own architecture builds them.
ARCH_FOLDER := $(patsubst x86_64,x86,$(firstword $(subst -, ,$(shell $(CC) -dumpmachine))))
ARCH_SOURCES := $(wildcard $(ARCH_FOLDER)/*.c)
ARCH_PROGRAMS := $(patsubst $(ARCH_FOLDER)/%.c,$(OUTPUT)/%,$(ARCH_SOURCES))

.PHONY: all tidy
all: $(PROGRAMS) $(ARCH_PROGRAMS) $(SCRIPTS) $(OUTPUT)/ktap_helpers.sh

# What the programs share is compiled once. It does not stay in OUTPUT, which gets copied.
objects_of = $(patsubst %.c,$(OUTPUT)/%.o,$(subst /,-,$(wildcard $(1)/*.c)))
SHARED := $(call objects_of,lib)
ARCH_SHARED := $(call objects_of,$(ARCH_FOLDER)/lib)
HEADERS := $(wildcard lib/*.h $(ARCH_FOLDER)/lib/*.h) ../kernel/x86-course.h
.INTERMEDIATE: $(SHARED) $(ARCH_SHARED)

$(SHARED): $(OUTPUT)/lib-%.o: lib/%.c $(HEADERS) | $(OUTPUT)
	$(CC) $(CFLAGS) -c -o $@ $<

$(ARCH_SHARED): $(OUTPUT)/$(ARCH_FOLDER)-lib-%.o: $(ARCH_FOLDER)/lib/%.c $(HEADERS) | $(OUTPUT)
	$(CC) $(CFLAGS) -c -o $@ $<

$(PROGRAMS): $(OUTPUT)/%: %.c $(SHARED) $(HEADERS) | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c %.o,$^) $(LDLIBS)

$(ARCH_PROGRAMS): $(OUTPUT)/%: $(ARCH_FOLDER)/%.c $(SHARED) $(ARCH_SHARED) $(HEADERS) | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c %.o,$^) $(LDLIBS)

$(OUTPUT)/plan_test: $(LIBXPMU)

$(SCRIPTS): $(OUTPUT)/%: % | $(OUTPUT)
	install $< $@

$(OUTPUT)/ktap_helpers.sh: $(KSELFTEST)/kselftest/ktap_helpers.sh | $(OUTPUT)
	install $< $@

$(OUTPUT):
	mkdir -p $@

tidy:
	clang-tidy --quiet $(wildcard *.c lib/*.c x86/*.c x86/lib/*.c) -- $(CFLAGS)
	clang-tidy --quiet $(wildcard arm/*.c) -- $(CFLAGS) --target=arm-linux-gnueabihf
	clang-tidy --quiet $(wildcard powerpc/*.c powerpc/lib/*.c) -- $(CFLAGS) --target=powerpc-linux-gnu
