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

.PHONY: all tidy-list
all: $(PROGRAMS) $(ARCH_PROGRAMS) $(SCRIPTS) $(OUTPUT)/ktap_helpers.sh

# Each file is compiled by itself, which ccache needs. No object stays in OUTPUT, which gets copied.
objects_of = $(patsubst %.c,$(OUTPUT)/%.o,$(subst /,-,$(subst ../,,$(1))))
SHARED := $(wildcard lib/*.c)
ARCH_SHARED := $(wildcard $(ARCH_FOLDER)/lib/*.c)
LIBRARY := $(filter %.c,$(LIBXPMU))
SOURCES := $(wildcard *.c) $(ARCH_SOURCES) $(SHARED) $(ARCH_SHARED) $(LIBRARY)
HEADERS := $(wildcard lib/*.h $(ARCH_FOLDER)/lib/*.h ../kernel/*.h)
.INTERMEDIATE: $(call objects_of,$(SOURCES))

define compile
$(call objects_of,$(1)): $(1) $(HEADERS) | $(OUTPUT)
	$$(CC) $$(CFLAGS) -c -o $$@ $$<
endef
$(foreach source,$(SOURCES),$(eval $(call compile,$(source))))

$(PROGRAMS): %: %.o $(call objects_of,$(SHARED))
	$(CC) -static -o $@ $^ $(LDLIBS)

$(ARCH_PROGRAMS): $(OUTPUT)/%: $(OUTPUT)/$(ARCH_FOLDER)-%.o \
		  $(call objects_of,$(SHARED) $(ARCH_SHARED))
	$(CC) -static -o $@ $^ $(LDLIBS)

$(OUTPUT)/plan_test: $(call objects_of,$(LIBRARY)) $(filter %.o,$(LIBXPMU))
$(call objects_of,plan_test.c $(LIBRARY)): $(wildcard ../../core/*.h ../../core/model/*.h \
					      ../../core/*/model/*.h ../../tools/lib/*.h)

$(SCRIPTS): $(OUTPUT)/%: % | $(OUTPUT)
	install $< $@

$(OUTPUT)/ktap_helpers.sh: $(KSELFTEST)/kselftest/ktap_helpers.sh | $(OUTPUT)
	install $< $@

$(OUTPUT):
	mkdir -p $@

# For clang-tidy, a line for each file with its flags
tidy-list:
	printf '%s $(CFLAGS)\n' $(wildcard *.c lib/*.c x86/*.c x86/lib/*.c ../rig/*.c)
	printf '%s $(CFLAGS) --target=arm-linux-gnueabihf\n' $(wildcard arm/*.c)
	printf '%s $(CFLAGS) --target=powerpc-linux-gnu\n' $(wildcard powerpc/*.c powerpc/lib/*.c)
