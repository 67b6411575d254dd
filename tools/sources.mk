# SPDX-License-Identifier: GPL-2.0
#
# The sources of libxpmu: the pure code and the event data, which build into the kernel too,
# and tools/lib.

XPMU_TOP := $(patsubst %tools/sources.mk,%,$(lastword $(MAKEFILE_LIST)))

XPMU_SOURCES := $(sort $(wildcard $(addprefix $(XPMU_TOP), core/model/*.c core/*/model/*.c \
			arch-*/model/*.c arch-*/*/model/*.c events/*/*.c \
			events/*/*/*.c tools/lib/*.c)))

# __SANE_USERSPACE_TYPES__ makes __u64 a long long on 64-bit PowerPC too, as in the kernel.
# Table rows leave out what they do not need.
XPMU_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ -Wall -Wextra \
	       -Wno-missing-field-initializers -I$(XPMU_TOP).
