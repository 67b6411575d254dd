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

$(PROGRAMS): $(OUTPUT)/%: %.c $(wildcard lib/*) | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c %.o,$^) $(LDLIBS)

$(ARCH_PROGRAMS): $(OUTPUT)/%: $(ARCH_FOLDER)/%.c $(wildcard lib/* $(ARCH_FOLDER)/lib/*) \
		  ../kernel/x86-course.h | $(OUTPUT)
	$(CC) $(CFLAGS) -static -o $@ $(filter %.c,$^) $(LDLIBS)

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
