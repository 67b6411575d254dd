# SPDX-License-Identifier: GPL-2.0
#
# Tests of the pure parts and of libxpmu, under ASan and UBSan:  make KDIR=linux-6.12 OUTPUT=...

ifeq ($(and $(KDIR),$(OUTPUT)),)
$(error set KDIR to a Linux source tree and OUTPUT to a folder)
endif

include ../../tools/sources.mk

FLAGS := $(XPMU_CFLAGS) -Werror -isystem $(KDIR)/tools/testing/selftests
CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

SHARED := $(XPMU_SOURCES) $(wildcard ../../arch-ppc/*counters.c) ../kernel/test-constraints.c \
	  $(wildcard ../../arch-armv7/*-counters.c lib/*.c) \
	  $(addprefix ../../tools/cmd/,command.c pages/image.c pages/ranges.c pages/store.c)
OBJECTS := $(addprefix $(OUTPUT)/,$(subst /,-,$(subst ../,,$(SHARED:.c=.o))))
PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(wildcard *.c)))

.PHONY: all tidy
all: $(PROGRAMS)

define compile
$(OUTPUT)/$(subst /,-,$(subst ../,,$(1:.c=.o))): $(1) | $(OUTPUT)
	$$(CC) $$(FLAGS) $$(CFLAGS) -MMD -MP -c -o $$@ $$<
endef
$(foreach source,$(SHARED) $(wildcard *.c),$(eval $(call compile,$(source))))

$(PROGRAMS): %: %.o $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^

$(OUTPUT):
	mkdir -p $@

# One file at a time: given several, clang-tidy 14 loses track of va_start.
tidy:
	printf '%s\n' $(SHARED) $(wildcard *.c ../fuzz/*.c ../../tools/*.c ../../tools/cmd/*.c \
				     ../../tools/cmd/*/*.c ../../tools/import/*.c) | \
		xargs -I{} clang-tidy --quiet {} -- $(FLAGS) -I../../tools/lib

-include $(wildcard $(OUTPUT)/*.d)
