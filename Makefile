# SPDX-License-Identifier: GPL-2.0
#
# The host side. The kernel reads Kbuild instead.

TARGET := armv7

# The rig gets these as they were typed: make must not expand a $ in CMD.
RIG_VARIABLES := TARGET CPU DRIVER SMP THREADS APPEND FILES CMD KDIR DTB TIMEOUT DEBUG ONLY \
		 FRESH CI OPERATIONS RECORD CROSS_COMPILE
typed = $(if $(filter environment,$(origin $(1))),,$(value $(1)))
$(foreach name,$(RIG_VARIABLES),$(eval export XPMU_$(name) := $$(call typed,$(name))))
unexport $(RIG_VARIABLES)
MAKEOVERRIDES :=

RIG := exec env PYTHONPATH=selftests /usr/bin/python3 -B -m rig
PACKAGES := scripts/install-packages.sh

include tools/build.mk

.PHONY: demo run bench board check test test-all test-debug test-faults install-kernel \
	uninstall-kernel clean help
.DEFAULT_GOAL := all

demo: XPMU_CMD := demo.sh
demo: run

run:
	@$(PACKAGES) kernel tools "$$XPMU_TARGET"
	@$(RIG) run

bench: export XPMU_BENCH_TARGET := $(if $(filter file,$(origin TARGET)),,$(XPMU_TARGET))
bench:
	@$(PACKAGES) kernel tools $${XPMU_BENCH_TARGET:-armv7 ppc32 ppc64le x86_64}
	@$(RIG) bench

board:
	@$(PACKAGES) kernel tools "board:$$XPMU_CROSS_COMPILE"
	@$(RIG) board

check test test-all test-debug test-faults:
	@$(PACKAGES) kernel tools armv6 armv7 ppc32 ppc64le x86_64 tests
	@$(RIG) $@

install-kernel:
	@scripts/install-kernel.sh "$$XPMU_KDIR"

uninstall-kernel:
	@scripts/install-kernel.sh --undo "$$XPMU_KDIR"

clean:
	rm -rf $(BUILD)

help:
	@echo 'make                 build/xpmu and libxpmu; TABLES adds table files'
	@echo 'make install         install them: PREFIX DESTDIR; and make uninstall'
	@echo 'make demo            boot ARMv7; run perf stat and perf record on xpmu'
	@echo 'make check           host tests and linters'
	@echo 'make test            those, and the guest tests on ARMv7, x86 and POWER: ONLY FRESH CI'
	@echo 'make test-all        every test; it takes hours, and goes on where it was if interrupted'
	@echo 'make test-debug      of those, the guest tests on kernels with lockdep, KASAN and the like'
	@echo 'make test-faults     of those, plant small faults, and see that a test catches each'
	@echo 'make -s run          boot a guest: TARGET CPU DRIVER SMP THREADS APPEND FILES CMD KDIR DTB'
	@echo '                     TIMEOUT DEBUG'
	@echo 'make bench           compare the cost of xpmu and of the stock drivers: TARGET RECORD'
	@echo 'make board           build/board: a static xpmu and the selftests, for CROSS_COMPILE'
	@echo 'make install-kernel  put xpmu into the Linux 6.12 tree KDIR; and make uninstall-kernel'
