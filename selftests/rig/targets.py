# SPDX-License-Identifier: GPL-2.0
"""The architectures and machines that the rig can boot."""
from dataclasses import dataclass

from .steps import RigError


@dataclass(frozen=True)
class Machine:
    qemu_machine: str
    max_cpus: int
    # One of the kernel's own device trees; without one, QEMU describes the machine.
    dtb: str = ""


@dataclass(frozen=True)
class Target:
    name: str
    kernel_arch: str
    debian_arch: str
    cross_compile: str
    # Where Kbuild leaves it
    image: str
    qemu: str
    console: str
    # By CPU name; the first is the default.
    machines: dict[str, Machine]
    # The package that has `qemu`, if the installed one is too old.
    backported_qemu: str = ""
    qemu_options: tuple[str, ...] = ()

    def machine(self, cpu: str) -> Machine:
        if cpu not in self.machines:
            raise RigError(f"{self.name} has no CPU '{cpu}'; it has: {', '.join(self.machines)}")
        return self.machines[cpu]

    @property
    def default_cpu(self) -> str:
        return next(iter(self.machines))


_ARM_VIRT = Machine("virt,dtb-randomness=off", max_cpus=4)

ARMV7 = Target(
    name="armv7",
    kernel_arch="arm",
    debian_arch="armhf",
    cross_compile="arm-linux-gnueabihf-",
    image="arch/arm/boot/zImage",
    qemu="qemu-system-arm",
    console="ttyAMA0",
    machines={
        "cortex-a15": _ARM_VIRT,
        "cortex-a7": _ARM_VIRT,
        "cortex-a9": Machine("vexpress-a9", max_cpus=4, dtb="arm/vexpress-v2p-ca9.dtb"),
        "cortex-a8": Machine("realview-pb-a8", max_cpus=1, dtb="arm/arm-realview-pba8.dtb"),
    },
)

_PSERIES = Machine("pseries,x-vof=on", max_cpus=4)

# QEMU 7.2 never delivers this PMU's interrupt.
PPC64LE = Target(
    name="ppc64le",
    kernel_arch="powerpc",
    debian_arch="ppc64el",
    cross_compile="powerpc64le-linux-gnu-",
    image="vmlinux",
    qemu="qemu-system-ppc64",
    console="hvc0",
    machines={"power9": _PSERIES, "power8": _PSERIES, "power10": _PSERIES},
    backported_qemu="qemu-system-ppc",
    qemu_options=("-vga", "none"),
)

TARGETS = {target.name: target for target in [ARMV7, PPC64LE]}


def find(name: str) -> Target:
    if name not in TARGETS:
        raise RigError(f"unknown target '{name}'; the rig has: {', '.join(TARGETS)}")
    return TARGETS[name]
