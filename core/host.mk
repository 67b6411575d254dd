# SPDX-License-Identifier: GPL-2.0
#
# The sources that build for the host as well as into the kernel.

XPMU_TOP := $(patsubst %core/host.mk,%,$(lastword $(MAKEFILE_LIST)))

XPMU_SOURCES := $(addprefix $(XPMU_TOP)core/, check.c claims.c conflict.c map.c names.c plan.c reason.c \
					      request.c retry.c solver.c table.c) \
		$(sort $(wildcard $(XPMU_TOP)arch-*/family.c $(XPMU_TOP)arch-*/image.c $(XPMU_TOP)events/*/*.c))

XPMU_CFLAGS := -std=gnu11 -Wall -Wextra -Werror -I$(XPMU_TOP).
