# SPDX-License-Identifier: GPL-2.0
#
# Tests of the pure parts and of libxpmu, under ASan and UBSan:  make KDIR=linux-6.12 OUTPUT=...

ifeq ($(and $(KDIR),$(OUTPUT)),)
$(error set KDIR to a Linux source tree and OUTPUT to a folder)
endif

include ../../tools/sources.mk

FLAGS := $(XPMU_CFLAGS) -Werror -isystem $(KDIR)/tools/testing/selftests
CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

SHARED := $(XPMU_SOURCES) ../kernel/test-constraints.c $(wildcard lib/*.c) \
	  $(wildcard $(addprefix ../../,arch-armv7/*/perf/counters.c arch-ppc/*/perf/counters.c)) \
	  $(addprefix ../../tools/,cmd/command.c pages/image.c pages/ranges.c pages/store.c)
# Only fsl/ has the registers for this one.
FSL_BACKEND := ../../arch-ppc/fsl/perf/counters.c
SHARED := $(filter-out $(FSL_BACKEND),$(SHARED))
objects_of = $(addprefix $(OUTPUT)/,$(subst /,-,$(subst ../,,$(1:.c=.o))))
OBJECTS := $(call objects_of,$(SHARED))
PROGRAMS := $(addprefix $(OUTPUT)/,$(basename $(wildcard *.c)))

# The state machine is kernel code. It runs on machine/, which can interrupt it in any basic block.
STATE_MACHINE := $(addprefix ../../core/perf/,counter.c overflow.c poll.c power.c sched.c)
SOLVER_CACHE := ../../core/perf/solver-cache.c
MACHINE := $(wildcard machine/*.c)
EMPTY_HEADERS := $(addprefix $(OUTPUT)/include/,asm/irq_regs.h $(addprefix linux/,cpu_pm.h \
		   cpumask.h hash.h hrtimer.h irq_work.h list.h math64.h notifier.h percpu.h \
		   prandom.h random.h sched/clock.h sched/task_stack.h siphash.h slab.h \
		   smp.h spinlock.h workqueue.h))
MACHINE_FLAGS := -include machine/kernel.h -I$(OUTPUT)/include -Wno-unused-parameter \
		 -Wno-sign-compare
MACHINE_OBJECTS := $(call objects_of,$(STATE_MACHINE) $(SOLVER_CACHE) $(MACHINE))

.PHONY: all tidy-list
all: $(PROGRAMS) $(OUTPUT)/counting_test $(OUTPUT)/fsl_test

define compile
$(call objects_of,$(1)): $(1) | $(OUTPUT)
	$$(CC) $$(FLAGS) $$(CFLAGS) -MMD -MP -c -o $$@ $$<
endef
$(foreach source,$(SHARED) $(STATE_MACHINE) $(SOLVER_CACHE) $(MACHINE) $(wildcard *.c), \
	$(eval $(call compile,$(source))))

$(PROGRAMS): %: %.o $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^

$(OUTPUT)/schedule_test: $(call objects_of,$(SOLVER_CACHE))

$(MACHINE_OBJECTS): FLAGS += $(MACHINE_FLAGS)
$(MACHINE_OBJECTS): | $(EMPTY_HEADERS)
$(call objects_of,$(STATE_MACHINE)): FLAGS += -fsanitize-coverage=trace-pc

$(OUTPUT)/counting_test: $(MACHINE_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^

include fsl/build.mk

$(EMPTY_HEADERS):
	install -D -m 644 /dev/null $@

$(OUTPUT):
	mkdir -p $@

# For clang-tidy, a line for each file with its flags
tidy-list: $(EMPTY_HEADERS)
	printf '%s $(FLAGS) $(MACHINE_FLAGS)\n' $(MACHINE) $(FSL_MACHINE)
	printf '%s $(FLAGS)\n' $(FSL_PLAIN)
	printf '%s $(FLAGS) -I../../tools/lib\n' $(sort $(SHARED) \
		$(wildcard *.c ../fuzz/*.c $(addprefix ../../tools/,*.c */*.c)))

-include $(wildcard $(OUTPUT)/*.d)
