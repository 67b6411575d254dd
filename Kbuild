# SPDX-License-Identifier: GPL-2.0

ccflags-y := -I$(src)

# The objects of the C files that match any of these patterns
xpmu-objects = $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(1:%=$(src)/%.c))))
# Those of a folder that has pure code in model/, and the driver in perf/
xpmu-folder = $(call xpmu-objects,$(1)/model/* $(1)/perf/*)

obj-$(CONFIG_XPMU) += xpmu.o

xpmu-y				:= $(call xpmu-folder,core)
xpmu-$(CONFIG_XPMU_SHARED_RESOURCES) += $(call xpmu-objects,core/perf/shared/*)
xpmu-$(CONFIG_XPMU_GATHERING)	+= $(call xpmu-objects,core/perf/gather/*)
xpmu-$(CONFIG_XPMU_DIAG)	+= $(call xpmu-objects,core/diag/* core/diag/model/*)
CFLAGS_core/diag/log.o		:= -I$(src)/core/diag

# An architecture's tables are all compiled. Those of a family that is off come out empty.
xpmu-$(CONFIG_XPMU_ARM)		+= $(call xpmu-folder,arch-armv7) $(call xpmu-objects,events/arm/*)
xpmu-$(CONFIG_XPMU_ARMV6)	+= $(call xpmu-folder,arch-armv7/v6) $(call xpmu-objects,events/arm/v6/*)
xpmu-$(CONFIG_XPMU_ARMV7)	+= $(call xpmu-folder,arch-armv7/v7) $(call xpmu-objects,events/arm/v7/*)

xpmu-$(CONFIG_XPMU_PPC)		+= $(call xpmu-folder,arch-ppc/book3s) $(call xpmu-objects,events/ppc/*)
xpmu-$(CONFIG_XPMU_POWER4)	+= $(call xpmu-folder,arch-ppc/power4)
xpmu-$(CONFIG_XPMU_POWER5)	+= $(call xpmu-folder,arch-ppc/power5) $(call xpmu-objects,events/ppc/power5/*)
xpmu-$(CONFIG_XPMU_ISA207)	+= $(call xpmu-folder,arch-ppc/isa207)
xpmu-$(CONFIG_XPMU_FSL)		+= $(call xpmu-folder,arch-ppc/fsl) \
				   $(call xpmu-objects,events/ppc-fsl/* events/ppc-fsl/fsl/*)
xpmu-$(CONFIG_XPMU_SWTLB)	+= $(call xpmu-folder,arch-ppc/swtlb) \
				   $(call xpmu-objects,events/ppc32/* events/ppc32/swtlb/*)

xpmu-$(CONFIG_XPMU_X86)		+= $(call xpmu-folder,arch-x86) $(call xpmu-objects,events/x86/*)
xpmu-$(CONFIG_XPMU_X86_INTEL)	+= $(call xpmu-folder,arch-x86/intel) $(call xpmu-objects,events/x86/intel/*)
xpmu-$(CONFIG_XPMU_X86_AMD)	+= $(call xpmu-folder,arch-x86/amd) $(call xpmu-folder,arch-x86/ibs) \
				   $(call xpmu-objects,events/x86/amd/*)

# 32-bit ARM boards are short of memory, so all but the code for a context switch or a sample is
# compiled for size. On 32-bit PowerPC that would need helpers that the kernel does not link.
ifdef CONFIG_ARM
xpmu-hot := $(addprefix core/perf/, counter.o overflow.o sched.o)
$(foreach object,$(filter-out $(xpmu-hot),$(filter core/model/% core/perf/% arch-armv7/perf/%,$(xpmu-y))), \
	$(eval CFLAGS_$(object) += -Os))
endif

ifdef CONFIG_XPMU_SELFTESTS
xpmu-y += $(addprefix selftests/kernel/, client.o footprint.o null.o solver-cost.o)
xpmu-$(CONFIG_FAULT_INJECTION) += selftests/kernel/scarcity.o
xpmu-$(CONFIG_XPMU_ARM) += $(call xpmu-objects,selftests/kernel/arm/*)
xpmu-$(CONFIG_XPMU_ARMV7) += $(addprefix selftests/kernel/, test-constraints.o test-faulty.o)
xpmu-$(CONFIG_XPMU_PPC) += $(call xpmu-objects,selftests/kernel/ppc/*)
xpmu-$(CONFIG_XPMU_FSL) += $(call xpmu-objects,selftests/kernel/ppc/fsl/*)
xpmu-$(CONFIG_XPMU_SWTLB) += selftests/kernel/swtlb/misses.o
ifdef CONFIG_HOTPLUG_CPU
xpmu-$(CONFIG_XPMU_SWTLB) += selftests/kernel/swtlb/hotplug.o
endif
xpmu-$(CONFIG_XPMU_X86) += $(call xpmu-objects,selftests/kernel/x86/*)
endif
