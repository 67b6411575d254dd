# SPDX-License-Identifier: GPL-2.0
"""xpmu in the kernel's own configurations. Only its objects and the hooked ones are built."""
import difflib
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import cache, kernel
from .outcome import Outcome, judge
from .steps import RigError, run
from .suite import Suite, Suites, Tier
from .targets import ARMV6, ARMV7, PPC32, PPC64LE, X86_64, Target

DRIVER = "drivers/perf/xpmu"
# What a hooked header is compiled through
USERS = {"include/linux/cpuhotplug.h": "kernel/cpu.c",
         "arch/x86/include/asm/perf_event.h": "arch/x86/events/core.c"}
# With xpmu in too, these must have the instructions that they had.
MISS_HANDLERS = ("DataTLBError", "InstructionTLBError", "finish_tlb_load", "finish_tlb_load_cont",
                 "tlb_write_entry", "DataStoreTLBMiss", "InstructionTLBMiss")
# SMP, and the platforms that force it on
SMP_OPTIONS = ("SMP", "PPC_PSERIES", "PPC_POWERNV")
# A 32-bit kernel has none of libgcc's 64-bit divisions, and only a link would say so.
DIVISION = re.compile(r"__u?(div|mod|divmod)di[34]|__aeabi_u?ldivmod")


@dataclass(frozen=True)
class Config:
    defconfig: str
    target: Target
    # The option that shows its backend to be built
    backend: str
    without_smp: bool = False
    # More options to turn off, which change the hooks' code
    without: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.defconfig + ("/no-smp" if self.without_smp else "")


# bcm2835_defconfig and mpc885_ads_defconfig have no SMP to begin with.
_WITH_SMP = [
    Config("multi_v7_defconfig", ARMV7, "XPMU_ARM"),
    Config("x86_64_defconfig", X86_64, "XPMU_X86"),
    Config("i386_defconfig", X86_64, "XPMU_X86"),
    Config("ppc64_defconfig", PPC64LE, "XPMU_PPC"),
    Config("corenet32_smp_defconfig", PPC32, "XPMU_SWTLB"),
]
CONFIGS = [*_WITH_SMP, Config("bcm2835_defconfig", ARMV6, "XPMU_ARM"),
           Config("corenet64_smp_defconfig", PPC64LE, "XPMU_FSL"),
           Config("mpc885_ads_defconfig", PPC32, "XPMU_SWTLB"),
           Config("mpc85xx_defconfig", PPC32, "XPMU_SWTLB", without=("HUGETLBFS", "PHYS_64BIT")),
           *(replace(config, without_smp=True) for config in _WITH_SMP)]


def _set_options(tree: kernel.Tree, **options: bool) -> None:
    switches = [word for name, on in options.items() for word in ("-e" if on else "-d", name)]
    run([tree.source / "scripts/config", "--file", tree.build / ".config", *switches])
    tree.make("olddefconfig")


def _require(tree: kernel.Tree, **options: bool) -> None:
    """Kconfig silently overrules a choice whose dependencies are not met."""
    lines = (tree.build / ".config").read_text().splitlines()
    for name, on in options.items():
        if (f"CONFIG_{name}=y" in lines) != on:
            raise RigError(f"the kernel did not take CONFIG_{name}={'y' if on else 'n'}")


def _hooked_objects(tree: kernel.Tree) -> list[str]:
    """Those that the Makefiles list in this configuration."""
    def listed_in(folder: Path) -> list[str]:
        bits = 64 if "CONFIG_64BIT=y" in (tree.build / ".config").read_text() else 32
        return run(["make", "-s", "-f", tree.build / ".config", "-f",
                    tree.source / folder / "Makefile", f"BITS={bits}", f"srctree={tree.source}",
                    f"src={tree.source / folder}", "--eval=objects:; @echo $(obj-y)",
                    "objects"]).split()

    def is_built(file: Path) -> bool:
        if file.parts[0] == "arch" and file.parts[1] != tree.target.kernel_arch:
            return False
        # A platform's folder is built only if that platform is configured.
        if file.parent.parent.name == "platforms" and \
                f"{file.parent.name}/" not in listed_in(file.parent.parent):
            return False
        return file.with_suffix(".o").name in listed_in(file.parent)

    files = sorted({Path(USERS.get(file, file)) for file in kernel.hooked_files()})
    return [str(file.with_suffix(".o")) for file in files
            if file.suffix in (".c", ".S") and is_built(file)]


def _code_of(tree: kernel.Tree, objects: list[str]) -> str:
    tree.make(*objects)
    return run([f"{tree.target.cross_compile}objdump", "--disassemble", "--reloc", *objects],
               cwd=tree.build)


def _miss_handlers(code: str) -> list[str]:
    """Their mnemonics: the distance of a branch may change."""
    return [mnemonic for name, body in re.findall(r"^\w+ <(\w+)>:\n((?:.+\n)+)", code, re.M)
            if name in MISS_HANDLERS
            for mnemonic in re.findall(r"^ +\w+:\t[\w ]+\t(\S+)", body, re.M)]


def _build_in(tree: kernel.Tree, config: Config, results: Path) -> None:
    off = dict.fromkeys([*config.without, *SMP_OPTIONS * config.without_smp], False)
    tree.make(config.defconfig, doing=f"building xpmu in {config.name}")
    _set_options(tree, PERF_EVENTS=True, X86_UP_APIC=True, **off)
    objects = _hooked_objects(tree)
    (results / "objects").write_text(" ".join(objects))

    before = "" if config.without_smp else _code_of(tree, objects)
    run([kernel.INSTALLER, tree.source])
    if before:
        _set_options(tree, XPMU=False)
        changes = difflib.unified_diff(before.splitlines(True),
                                       _code_of(tree, objects).splitlines(True), n=2)
        (results / "changes").write_text("".join(changes))

    _set_options(tree, XPMU=True, **{config.backend: True})
    _require(tree, XPMU=True, **{config.backend: True}, **off)
    tree.make("prepare")
    (results / "log").write_text(tree.make(f"{DRIVER}/", *_hooked_objects(tree)))
    if before and config.backend == "XPMU_SWTLB":
        for name, code in ("before", before), ("after", _code_of(tree, objects)):
            (results / f"handlers-{name}").write_text(" ".join(_miss_handlers(code)))
    (results / "undefined").write_text(
        run([f"{tree.target.cross_compile}nm", "--undefined-only", f"{DRIVER}/built-in.a"],
            cwd=tree.build))


def _build(config: Config, results: Path) -> None:
    """In a tree of its own: taking the hooks out of the shared one would rebuild every kernel."""
    source = kernel.source()
    with tempfile.TemporaryDirectory(dir=results) as work, cache.locked("kbuild"):
        tree = kernel.Tree(config.target, Path(work, "linux"), Path(work, "build"))
        # The installer replaces files, and never writes into one.
        run(["cp", "--archive", "--link", source, tree.source])
        run([kernel.INSTALLER, "--undo", tree.source])
        shutil.rmtree(tree.source / DRIVER, ignore_errors=True)
        _build_in(tree, config, results)


def check(config: Config) -> list[Outcome]:
    results = cache.entry_for("defconfig", [config.name, Path(__file__),
                                            *kernel.recipe(config.target)], partial(_build, config))
    log, undefined = (results / "log").read_text(), (results / "undefined").read_text()
    remarks = [line for line in log.splitlines() if not re.match(r"  [A-Z]+ +\S+$", line)]

    outcomes = [judge("compiles without warnings", f"{DRIVER}/core/" in log and not remarks, log),
                judge("needs no 64-bit division", not DIVISION.search(undefined), undefined)]
    if not config.without_smp:
        changes = (results / "changes").read_text()
        outcomes.append(judge(f"with CONFIG_XPMU=n, {(results / 'objects').read_text()} have "
                              "the code that they had", not changes, changes[:4000]))
    if (results / "handlers-before").exists():
        before, after = ((results / f"handlers-{name}").read_text() for name in ("before", "after"))
        outcomes.append(judge("the TLB miss handlers gain no instruction",
                              "rfi" in before and before == after, f"{before}\n{after}"))
    return outcomes


def suites() -> Suites:
    return {f"defconfig/{config.name}": Suite(partial(check, config), Tier.ALL)
            for config in CONFIGS}
