# SPDX-License-Identifier: GPL-2.0
#
# fsl_test: the core's state machine and the e500's backend, and the stock driver from KDIR, each
# on the register model.

FSL_MACHINE := fsl/cpu.c fsl/fsl_test.c
FSL_PLAIN := $(FSL_BACKEND) ../kernel/ppc/fsl/pmr-model.c
FSL_OBJECTS := $(call objects_of,$(FSL_MACHINE) $(FSL_PLAIN) fsl/stock.c)
$(foreach source,$(FSL_MACHINE) $(FSL_PLAIN) fsl/stock.c,$(eval $(call compile,$(source))))

$(call objects_of,$(FSL_MACHINE)): FLAGS += $(MACHINE_FLAGS)
$(call objects_of,$(FSL_MACHINE)): | $(EMPTY_HEADERS)

STOCK := $(OUTPUT)/stock
STOCK_OBJECTS := $(addprefix $(STOCK)/,core-fsl-emb.o e500-pmu.o e6500-pmu.o)
STOCK_EMPTY_HEADERS := $(addprefix $(STOCK)/,$(addprefix linux/,hardirq.h percpu.h stringify.h) \
		       $(addprefix asm/,cputable.h firmware.h hw_irq.h machdep.h pmc.h))
STOCK_HEADERS := $(STOCK_EMPTY_HEADERS) $(STOCK)/asm/reg.h
STOCK_FLAGS := -include fsl/stock-kernel.h -isystem $(STOCK) \
	       -idirafter $(KDIR)/arch/powerpc/include

$(call objects_of,fsl/stock.c): FLAGS += $(STOCK_FLAGS)
$(call objects_of,fsl/stock.c): | $(STOCK_HEADERS)

$(STOCK_OBJECTS): $(STOCK)/%.o: $(KDIR)/arch/powerpc/perf/%.c fsl/stock-kernel.h | $(STOCK_HEADERS)
	$(CC) $(FLAGS) $(STOCK_FLAGS) -w -c -o $@ $<

$(FSL_OBJECTS) $(STOCK_OBJECTS): fsl/build.mk

$(STOCK_EMPTY_HEADERS):
	install -D -m 644 /dev/null $@

$(STOCK)/asm/reg.h: | $(STOCK_EMPTY_HEADERS)
	grep '^#define PVR_VER' $(KDIR)/arch/powerpc/include/asm/reg.h >$@

$(OUTPUT)/fsl_test: $(FSL_OBJECTS) $(STOCK_OBJECTS) $(OBJECTS) \
		    $(call objects_of,$(STATE_MACHINE) $(SOLVER_CACHE) machine/absent.c)
	$(CC) $(CFLAGS) -o $@ $^
