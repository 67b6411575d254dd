# SPDX-License-Identifier: GPL-2.0
#
# The sources of libxpmu: those that also build into the kernel, and tools/lib.

XPMU_TOP := $(patsubst %tools/sources.mk,%,$(lastword $(MAKEFILE_LIST)))

XPMU_SOURCES := $(addprefix $(XPMU_TOP)core/, check.c claims.c conflict.c map.c names.c plan.c \
					      reason.c request.c retry.c solver.c table.c unit.c) \
		$(sort $(wildcard $(addprefix $(XPMU_TOP), arch-*/family*.c arch-*/image.c \
							   events/*/*.c tools/lib/*.c)))

# __SANE_USERSPACE_TYPES__ makes __u64 a long long on 64-bit PowerPC too, as in the kernel.
# Table rows leave out what they do not need.
XPMU_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ -Wall -Wextra \
	       -Wno-missing-field-initializers -I$(XPMU_TOP).
