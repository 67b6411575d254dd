# SPDX-License-Identifier: GPL-2.0
"""Boot one guest under QEMU."""
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from . import arm_pmu, initramfs, kernel, qemu, reuse
from .arm_pmu import Pmu as Pmu
from .console import KERNEL_TROUBLE, Console
from .steps import Command, RigError, run, switch
from .targets import ARMV6, Target

DRIVERS: dict[str, list[str]] = {"xpmu": [], "stock": ["xpmu.enable=0"]}
# The benchmark's floor counts nothing, so no test program runs on it.
ALL_DRIVERS = DRIVERS | {"null": ["xpmu.null=1"]}
CONSOLE = Path(__file__).with_name("console.py")
SHELL_SECONDS = 24 * 3600
TIMED_OUT = (124, 137, -9)
DEBUG_PATIENCE = 4
# A test's limit is on QEMU's CPU time. The clock may run so many times longer, on a busy host.
CLOCK_PATIENCE = 10
# An e500's clock runs on while its console is full, so a test's output has room to wait for us.
TEST_PIPE_BYTES = 1 << 20
# About how many times the instructions a debug kernel takes. Tests scale their limits by it.
DEBUG_KERNEL_COST = 30


@dataclass(frozen=True)
class Guest:
    target: Target
    cpu: str
    command: str = ""
    driver: str = "xpmu"
    smp: int = 1
    # Whether the `smp` CPUs are pairs of threads, rather than cores
    hyperthreads: bool = False
    # Whether several CPUs really race, on the host's clock. Otherwise they take turns.
    parallel: bool = False
    append: str = ""
    files: tuple[Path, ...] = ()
    kdir: Path | None = None
    # A folder from kernel.images(), to boot in place of this checkout's kernel
    images: Path | None = None
    dtb: Path | None = None
    # Edits to the device tree's PMU node: each is the type, name and values for fdtput.
    pmu_node: tuple[str, ...] = ()
    # Whether the device tree lacks that node
    no_pmu_node: bool = False
    # For ARM, the patched QEMU's model and its faults. A Cortex-A7 or A15 has it only if asked.
    pmu: Pmu | None = None
    # QEMU's properties of the CPU, such as "midr=...".
    cpu_properties: tuple[str, ...] = ()
    # A socket where a debugger listens; the guest waits for it.
    debugger: Path | None = None
    # Whether it has the perf of Debian's release, even if its CPU is newer than that
    older_perf: bool = False
    timeout: int = 300
    # Whether the kernel has lockdep, the sanitizers and kmemleak
    debug: bool = False

    @property
    def counts_instructions(self) -> bool:
        """Then the guest's clock does, and the same inputs give the same run."""
        return self.smp == 1 or not self.parallel


@dataclass(frozen=True)
class Result:
    status: int | None
    fault: str
    kernel_log: str

    def report(self) -> str:
        """The fault, and the kernel's log from the first sign of trouble, or else its end."""
        lines = self.kernel_log.splitlines()
        first = next((i for i, line in enumerate(lines) if KERNEL_TROUBLE.search(line)), -30)
        return "\n".join([self.fault, *lines[first:][:80]])


# Each that this process has captured
BOOTS: list[tuple[Guest, Result]] = []


def kernel_cost() -> int:
    """For the tests in selftests/system, which `make test-debug` runs on debug kernels."""
    return DEBUG_KERNEL_COST if switch("DEBUG") else 1


def kernels_extra_share() -> float:
    """What that adds to a busy task's count. A production kernel takes up to 0.25%."""
    return (kernel_cost() - 1) / 400


def _check(guest: Guest) -> None:
    machine = guest.target.machine(guest.cpu)
    if guest.driver not in ALL_DRIVERS:
        raise RigError(f"unknown driver '{guest.driver}'; the rig has: {', '.join(ALL_DRIVERS)}")
    if not 1 <= guest.smp <= machine.max_cpus:
        raise RigError(f"SMP={guest.smp}: a {guest.cpu} guest has 1 to {machine.max_cpus} CPUs")
    if guest.hyperthreads and not machine.smt:
        raise RigError(f"THREADS=2: a {guest.cpu} guest has one thread for each core")
    if guest.hyperthreads and guest.smp % 2:
        raise RigError(f"SMP={guest.smp}: with THREADS=2, the CPUs come in pairs")
    if guest.timeout < 1:
        raise RigError("TIMEOUT must be at least 1 second")
    if guest.dtb and guest.target.kernel_arch != "arm":
        raise RigError(f"DTB: a {guest.target.name} machine makes its own device tree")
    if guest.dtb and not guest.dtb.is_file():
        raise RigError(f"DTB: {guest.dtb} is not a file")
    if guest.pmu and guest.target.kernel_arch != "arm":
        raise RigError(f"Pmu is for ARM; a {guest.target.name} guest has cpu_properties")
    if guest.pmu:
        guest.pmu.check(machine, guest.smp)


def _timeout(seconds: int) -> Command:
    return ["timeout", "--foreground", "--kill-after=5", str(seconds)]


def _qemu(guest: Guest) -> Command:
    machine = guest.target.machine(guest.cpu)
    modelled = machine.needs_pmu_model or guest.pmu is not None
    cpu = [machine.qemu_cpu or guest.cpu,
           *((guest.pmu or Pmu()).cpu_properties() if modelled else []), *guest.cpu_properties]

    return [*qemu.command(guest.target), *guest.target.qemu_options,
            "-machine", machine.qemu_machine, "-accel", "tcg", "-cpu", ",".join(cpu),
            "-smp", f"{guest.smp},threads=2" if guest.hyperthreads else str(guest.smp),
            "-m", str(machine.megabytes), "-nic", "none", "-display", "none", "-monitor", "none",
            "-no-reboot"]


def _device_tree(guest: Guest, images: Path, work: Path) -> Path:
    dtb = work / "guest.dtb"
    machine = guest.target.machine(guest.cpu)

    if guest.dtb or machine.dtb:
        shutil.copyfile(guest.dtb or images / Path(machine.dtb).name, dtb)
    else:
        run([*_timeout(Guest.timeout), *_qemu(guest), "-machine", f"dumpdtb={dtb}"])
        arm_pmu.describe_virt(dtb, guest.cpu, guest.smp, guest.pmu or Pmu())
    if guest.target is ARMV6 and not guest.dtb:
        arm_pmu.describe_raspberry_pi(dtb, machine.pmu_path, guest.cpu, guest.pmu or Pmu())

    arm_pmu.edit(dtb, machine.pmu_path, *guest.pmu_node)
    if guest.no_pmu_node:
        run(["fdtput", "--remove", dtb, machine.pmu_path])
    return dtb


def _command_line(guest: Guest, work: Path, lean: bool) -> Command:
    """Each file that the guest's run depends on is in it as a Path."""
    machine = guest.target.machine(guest.cpu)
    root = initramfs.build(guest.target, guest.command, list(guest.files), work, lean,
                           machine.newer_perf and not guest.older_perf)
    images = guest.images or kernel.images(guest.target, guest.kdir, "debug" * guest.debug)
    # The console shows the kernel only if it dies; `init` prints its log at the end.
    parameters = [f"console={guest.target.console}", "loglevel=1", "oops=panic", "panic=-1",
                  "norandmaps", *machine.parameters,
                  *[f"KERNEL_COST={DEBUG_KERNEL_COST}"] * guest.debug,
                  *ALL_DRIVERS[guest.driver], guest.append]
    if not guest.counts_instructions:
        # A busy host is no stall. This is the longest that Linux takes.
        parameters.insert(0, "rcupdate.rcu_cpu_stall_timeout=300")
    if machine.dtb and guest.smp < machine.max_cpus:
        # Its device tree has every CPU, and Linux would spin for a second on each that is absent.
        parameters.insert(0, f"maxcpus={guest.smp}")

    command = _qemu(guest) + [
        "-chardev", f"stdio,id=console,signal={'on' if guest.command else 'off'}",
        "-serial", "chardev:console", "-rtc", "clock=vm,base=2025-01-01", "-seed", "1",
        "-kernel", images / Path(guest.target.image).name, "-initrd", root,
        "-append", " ".join(parameters)]
    if guest.target.kernel_arch == "arm":
        command += ["-dtb", _device_tree(guest, images, work)]
    if guest.debugger:
        command += ["-chardev", f"socket,id=debugger,path={guest.debugger}",
                    "-gdb", "chardev:debugger", "-S"]
    # An idle shell should not race through time.
    if guest.counts_instructions:
        command += ["-icount", f"shift=0,sleep={'off' if guest.command else 'on'}"]
    return command


def _emulate(guest: Guest, command: Command, on_output: Callable[[bytes], object],
             limit: str, pipe_bytes: int = -1) -> Result:
    console = Console(on_output)
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, pipesize=pipe_bytes,
                              stdin=subprocess.DEVNULL if guest.command else None) as emulator:
            assert emulator.stdout
            output = emulator.stdout.fileno()
            try:
                while console.tainted is None and (data := os.read(output, 65536)):
                    console.feed(data)
            except BaseException:
                emulator.terminate()
                raise
            # Not every machine can turn itself off.
            if console.tainted is not None:
                emulator.terminate()
        console.close()
        errors.seek(0)
        complaints = errors.read().decode(errors="replace")

    fault = console.fault()
    if console.tainted is None and emulator.returncode in TIMED_OUT:
        fault = f"the guest timed out after {limit}"
    elif console.tainted is None and emulator.returncode:
        fault = f"QEMU failed: {complaints.strip()}"
    return Result(console.status, fault, console.kernel_log)


def boot(guest: Guest, on_output: Callable[[bytes], object]) -> Result:
    """Run the guest's command, or a shell on our terminal, and pass on what it prints."""
    _check(guest)
    seconds = guest.timeout if guest.command else SHELL_SECONDS
    with tempfile.TemporaryDirectory(prefix="xpmu-") as work:
        return _emulate(guest, _timeout(seconds) + _command_line(guest, Path(work), lean=False),
                        on_output, f"{seconds} s")


def capture(guest: Guest) -> tuple[str, Result]:
    """Boot for a test, unless a run that must come out the same has been kept."""
    guest = replace(guest, debug=guest.debug or switch("DEBUG"))
    _check(guest)
    seconds = guest.timeout * (DEBUG_PATIENCE if guest.debug else 1)
    limits = [*_timeout(seconds * CLOCK_PATIENCE), "prlimit", f"--cpu={seconds}"]

    def emulate() -> list[Any]:
        output = bytearray()
        result = _emulate(guest, limits + command, output.extend, f"{seconds} s of CPU time",
                          TEST_PIPE_BYTES)
        return [output.decode(errors="replace"), *astuple(result)]

    with tempfile.TemporaryDirectory(prefix="xpmu-") as work:
        command = _command_line(guest, Path(work), lean=True)
        repeats = guest.counts_instructions and not guest.debugger
        output, *fields = reuse.result([CONSOLE, *command], emulate) if repeats else emulate()

    result = Result(*fields)
    BOOTS.append((guest, result))
    return output, result
