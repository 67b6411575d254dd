# SPDX-License-Identifier: GPL-2.0
"""The architectures and machines that the rig can boot."""
from dataclasses import dataclass, field, replace

from .steps import RigError


@dataclass(frozen=True)
class Machine:
    qemu_machine: str
    max_cpus: int
    # One of the kernel's own device trees; without one, QEMU describes the machine.
    dtb: str = ""
    # QEMU's CPU and its properties, if that is not just the rig's name for it.
    qemu_cpu: str = ""
    # For the kernel's command line
    parameters: tuple[str, ...] = ()
    # Whether a core can have two threads
    smt: bool = False
    # On ARM, whether QEMU's own PMU is of no use, and the one in selftests/qemu takes its place
    needs_pmu_model: bool = False
    # The path of the PMU's node in the device tree
    pmu_path: str = "/pmu"
    # Whether its guests get perf from Debian's backports
    newer_perf: bool = False
    # Of memory
    megabytes: int = 512


@dataclass(frozen=True)
class Target:
    name: str
    kernel_arch: str
    # Empty if Debian has no port; the guest's programs are then built from source.
    debian_arch: str
    cross_compile: str
    # Where Kbuild leaves it
    image: str
    qemu: str
    console: str
    # By CPU name; the first is the default.
    machines: dict[str, Machine] = field(hash=False)
    # Patterns for xpmu's kernel sources that only some targets have, this one among them
    own_sources: tuple[str, ...]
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


_ARM_SOURCES = ("arch-armv7/*", "events/arm/*", "selftests/kernel/arm/*",
                "selftests/kernel/test-*")
_POWERPC_SOURCES = ("arch-ppc/*", "events/ppc*", "selftests/kernel/ppc/*",
                    "selftests/kernel/swtlb/*", "patches/*-powerpc-*")

# QEMU's Raspberry Pi Zero has the BCM2835 of the Raspberry Pi 1.
_RASPBERRY_PI = Machine("raspi0", max_cpus=1, dtb="broadcom/bcm2835-rpi-b.dtb",
                        needs_pmu_model=True, pmu_path="/arm-pmu")

ARMV6 = Target(
    name="armv6",
    kernel_arch="arm",
    debian_arch="armel",
    cross_compile="arm-linux-gnueabi-",
    image="arch/arm/boot/zImage",
    qemu="qemu-system-arm",
    console="ttyAMA0",
    own_sources=_ARM_SOURCES,
    machines={
        "arm1176": _RASPBERRY_PI,
        # The board takes no other CPU, so its own poses as an ARM1136 r1p3.
        "arm1136": replace(_RASPBERRY_PI, qemu_cpu="arm1176,midr=0x4117b363"),
    },
)

_ARM_VIRT = Machine("virt,dtb-randomness=off", max_cpus=4)

ARMV7 = Target(
    name="armv7",
    kernel_arch="arm",
    debian_arch="armhf",
    cross_compile="arm-linux-gnueabihf-",
    image="arch/arm/boot/zImage",
    qemu="qemu-system-arm",
    console="ttyAMA0",
    own_sources=_ARM_SOURCES,
    machines={
        "cortex-a15": _ARM_VIRT,
        "cortex-a7": _ARM_VIRT,
        "cortex-a9": Machine("vexpress-a9", max_cpus=4, dtb="arm/vexpress-v2p-ca9.dtb",
                             needs_pmu_model=True),
        "cortex-a8": Machine("realview-pb-a8", max_cpus=1, dtb="arm/arm-realview-pba8.dtb",
                             needs_pmu_model=True),
    },
)

_PSERIES = Machine("pseries,x-vof=on", max_cpus=4)


def _compatible(qemu_cpu: str, mode: str) -> Machine:
    """A partition that runs in an older CPU's mode."""
    return replace(_PSERIES, qemu_machine=f"{_PSERIES.qemu_machine},max-cpu-compat={mode}",
                   qemu_cpu=qemu_cpu)


# QEMU 7.2 never delivers this PMU's interrupt.
PPC64LE = Target(
    name="ppc64le",
    kernel_arch="powerpc",
    debian_arch="ppc64el",
    cross_compile="powerpc64le-linux-gnu-",
    image="vmlinux",
    qemu="qemu-system-ppc64",
    console="hvc0",
    own_sources=_POWERPC_SOURCES,
    machines={
        "power9": _PSERIES,
        "power8": _PSERIES,
        "power8e": _PSERIES,
        "power10": _PSERIES,
        "power11": replace(_PSERIES, newer_perf=True),
        "power9-compat": _compatible("power10", "power9"),
        "power8-compat": _compatible("power10", "power8"),
        # The firmware loads the kernel and its file system above 512 MB.
        "powernv9": Machine("powernv9", max_cpus=4, qemu_cpu="power9", megabytes=1024),
    },
    backported_qemu="qemu-system-ppc",
    qemu_options=("-vga", "none"),
)

# QEMU lacks the e500's own counters, and their driver oopses on the first event that it accepts.
_E500 = Machine("ppce500", max_cpus=4, parameters=("initcall_blacklist=init_e500_pmu",))

PPC32 = Target(
    name="ppc32",
    kernel_arch="powerpc",
    debian_arch="",
    cross_compile="powerpc-linux-gnu-",
    image="vmlinux",
    # The 32-bit emulator has its CPUs take turns, and an IPI then takes a tenth of a second.
    qemu="qemu-system-ppc64",
    console="ttyS0",
    own_sources=_POWERPC_SOURCES,
    machines={
        "e500mc": _E500,
        "e500mc-with-cpu-pmu": replace(_E500, qemu_cpu="e500mc", parameters=()),
    },
)

# No machine has it, so it is only compiled.
MPC8XX = replace(PPC32, name="mpc8xx", machines={})

# The kernel would print a WARNING that it lacks two mitigations, and busy-wait to test its timer.
_PC_PARAMETERS = ("nmi_watchdog=0", "retbleed=off", "spec_rstack_overflow=off", "no_timer_check")
_ICELAKE = "Icelake-Server-noTSX,la57=off"
_MILAN = "EPYC-Milan,svm=on,npt=on"


def _pc(qemu_cpu: str, pmu: str, *parameters: str, smt: bool = False) -> Machine:
    return Machine("pc", max_cpus=4, qemu_cpu=f"{qemu_cpu},check=off,pmu-model={pmu}",
                   parameters=(*_PC_PARAMETERS, *parameters), smt=smt)


def _intel(qemu_cpu: str, pmu: str, smt: bool = True) -> Machine:
    return _pc(qemu_cpu, pmu, "pti=on", smt=smt)


def _recent(machine: Machine) -> Machine:
    return replace(machine, newer_perf=True)


X86_64 = Target(
    name="x86_64",
    kernel_arch="x86",
    debian_arch="amd64",
    cross_compile="x86_64-linux-gnu-",
    image="arch/x86/boot/bzImage",
    qemu="qemu-system-x86_64",
    console="ttyS0",
    own_sources=("arch-x86/*", "events/x86/*", "selftests/kernel/x86/*", "patches/*-x86-*"),
    machines={
        "westmere": _intel("Westmere", "westmere"),
        "nehalem": _intel("Nehalem", "nehalem"),
        # Linux turns PEBS off on Sandy Bridge unless it knows the stepping's microcode as good.
        "sandybridge": _intel("SandyBridge,stepping=7,ucode-rev=0x2f00000000", "sandybridge"),
        "haswell": _intel("Haswell-noTSX", "haswell"),
        "skylake": _intel("Skylake-Client-noTSX-IBRS", "skylake"),
        "broadwell": _intel("Broadwell-noTSX", "broadwell"),
        # QEMU has no later core, and gives its Ice Lake the model number of an Atom.
        "icelake": _recent(_intel(f"{_ICELAKE},model=106", "icelake")),
        "sapphirerapids": _recent(_intel(f"{_ICELAKE},model=143", "sapphirerapids")),
        "alderlake": _recent(_intel(f"{_ICELAKE},model=151", "alderlake")),
        "goldmont": _intel("Denverton,model=92,mpx=off", "goldmont", smt=False),
        # Penryn, because Linux distrusts the PEBS of the first Core 2.
        "core2": _intel("Penryn", "core2", smt=False),
        # QEMU's Atom is 32-bit, and Linux uses the LBR only from stepping 10.
        "bonnell": _intel("n270,stepping=10,lm=on,syscall=on", "bonnell"),
        "amd-10h": _pc("Opteron_G3", "amd-10h"),
        # QEMU 7.2 lets no CPU without XSAVEOPT turn XSAVE on.
        "amd-15h": _pc("Opteron_G4,xsaveopt=on", "amd-15h"),
        "amd-zen": _pc("EPYC,svm=on,npt=on", "zen"),
        "amd-zen2": _pc("EPYC-Rome,svm=on,npt=on", "zen2"),
        "amd-zen3": _pc(_MILAN, "zen3"),
        "amd-zen4": _recent(_pc(f"{_MILAN},model=17", "zen4")),
        "amd-zen5": _recent(_pc(f"{_MILAN},family=26,model=2", "zen5")),
    },
    qemu_options=("-nodefaults",),
)

TARGETS = {target.name: target for target in [ARMV6, ARMV7, PPC32, PPC64LE, X86_64]}

# Those that `make test` boots
MAIN_TARGETS = (ARMV7, PPC64LE, X86_64)


def find(name: str) -> Target:
    if name not in TARGETS:
        raise RigError(f"unknown target '{name}'; the rig has: {', '.join(TARGETS)}")
    return TARGETS[name]
