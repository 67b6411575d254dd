# SPDX-License-Identifier: GPL-2.0
"""Build a guest kernel that holds both xpmu and the stock driver."""
import functools
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

from . import cache
from .steps import JOBS, TOP, Command, RigError, run
from .targets import TARGETS, Target

TARBALL = Path("/usr/src/linux-source-6.12.tar.xz")
DRIVER = "drivers/perf/xpmu"
INSTALLER = TOP / "scripts/install-kernel.sh"
CONFIGS = TOP / "selftests/rig/configs"
FIXES = TOP / "selftests/rig/kernel-fixes"
# A sixth of the compiler's time goes into being able to warn. Only xpmu's warnings are ours.
HASTE = ("CFLAGS_KERNEL=$(if $(filter drivers/perf/xpmu%,$(obj)),,"
         "-w -ftrack-macro-expansion=0)")
# A debug guest would spend half its time on having KASAN and UBSAN watch the other checkers.
UNWATCHED = tuple(f"{sanitizer}_SANITIZE_{name}.o=n" for sanitizer in ("KASAN", "UBSAN")
                  for name in ("kmemleak", "lockdep", "smp_processor_id", "spinlock_debug",
                               "stacktrace", "unwind_frame"))
VARIABLES = {"": (HASTE,), "debug": (HASTE, *UNWATCHED), "lint": (), "small": (HASTE,)}


@dataclass(frozen=True)
class Tree:
    """A source tree and its build folder for one target."""
    target: Target
    source: Path
    build: Path
    # For each run of make
    variables: tuple[str, ...] = ()

    def make(self, *goals: str, doing: str = "") -> str:
        command: Command = ["make", "--no-print-directory", "-C", self.source, f"O={self.build}",
                            JOBS, f"ARCH={self.target.kernel_arch}",
                            f"CROSS_COMPILE={self.target.cross_compile}",
                            # The same sources give the same image, and so the same counts.
                            "KBUILD_BUILD_TIMESTAMP=2025-01-01", "KBUILD_BUILD_VERSION=1",
                            "KBUILD_BUILD_USER=xpmu", "KBUILD_BUILD_HOST=rig"]
        return run([*command, *self.variables, *goals], doing)


@functools.cache
def release() -> str:
    return run(["dpkg-query", "--show", "--showformat=${Version}", "linux-source-6.12"])


def source() -> Path:
    """Debian's kernel source, unpacked."""
    def unpack(folder: Path) -> None:
        (folder / "source").mkdir()
        run(["tar", "-xf", TARBALL, "-C", folder / "source", "--strip-components=1"],
            "unpacking Linux 6.12")

    return cache.entry("linux", cache.digest(release()), unpack) / "source"


def sources() -> list[Path]:
    """What this checkout adds to the kernel."""
    return [TOP / name for name in ("Kbuild", "Kconfig", "core", "events", "patches",
                                    "selftests/kernel")] + sorted(TOP.glob("arch-*"))


def sources_of(target: Target) -> list[Path]:
    """The files among those that can go into this target's kernel."""
    foreign = {pattern for other in TARGETS.values() for pattern in other.own_sources}
    foreign -= set(target.own_sources)
    return [file for source in sources() for file in (source, *sorted(source.rglob("*")))
            if file.is_file() and
            not any(fnmatch(str(file.relative_to(TOP)), pattern) for pattern in foreign)]


def recipe(target: Target, flavour: str = "") -> list[str | Path]:
    """All that a build for this target depends on."""
    compiler = run([f"{target.cross_compile}gcc", "--version"])
    files = sources_of(target)
    return [release(), compiler, Path(__file__), INSTALLER, FIXES, *_fragments(target, flavour),
            *(str(file.relative_to(TOP)) for file in files), *files]


def hooked_files() -> list[str]:
    """The kernel's files that patches/ changes."""
    return sorted({file for patch in TOP.glob("patches/*.patch")
                   for file in re.findall(r"^\+\+\+ b/(.*)", patch.read_text(), re.MULTILINE)})


def _fragments(target: Target, flavour: str) -> list[Path]:
    smp = any(machine.max_cpus > 1 for machine in target.machines.values())
    names = ["common", *(["smp"] if smp else []), target.name]
    extras = [CONFIGS / f"{name}.config" for name in (flavour, f"{flavour}-{target.name}")]
    return [CONFIGS / f"{name}.config" for name in names] + list(filter(Path.exists, extras))


def _configure(tree: Tree, flavour: str) -> None:
    fragments = _fragments(tree.target, flavour)
    key = cache.digest(*fragments, tree.source / "drivers/perf/xpmu/Kconfig")
    stamp, config = tree.build / "xpmu-config.stamp", tree.build / ".config"
    if stamp.exists() and stamp.read_text() == key:
        return

    stamp.unlink(missing_ok=True)
    tree.make("tinyconfig", doing=f"configuring the {tree.build.name} kernel")
    run([tree.source / "scripts/kconfig/merge_config.sh", "-m", "-O", tree.build, config,
         *fragments], cwd=tree.build)
    tree.make("olddefconfig")

    # Kconfig silently drops an option whose dependencies are not met.
    last_word = {match[1]: match[0] for fragment in fragments for match in
                 re.finditer(r"^(?:# )?(CONFIG_\w+).*", fragment.read_text(), re.MULTILINE)}
    wanted = {line for line in last_word.values() if not line.startswith("#")}
    if dropped := wanted - set(config.read_text().splitlines()):
        raise RigError(f"the kernel did not take {', '.join(sorted(dropped))}")
    stamp.write_text(key)


def _patch(tree: Tree, fix: Path, direction: str) -> None:
    """All of it or nothing."""
    command: Command = ["patch", "--directory", tree.source, "--strip=1", direction, "--fuzz=0",
                        "--no-backup-if-mismatch", "--input", fix]
    run([*command, "--dry-run"])
    run(command)


def _fix(tree: Tree) -> None:
    """Give Linux what only the tests need, and take out what has since been edited or deleted."""
    applied = tree.source.with_name("fixes")
    applied.mkdir(exist_ok=True)
    for old in sorted(applied.iterdir(), reverse=True):
        if cache.digest(old) != cache.digest(FIXES / old.name):
            _patch(tree, old, "--reverse")
            old.unlink()

    for fix in sorted(FIXES.glob("*.patch")):
        # A later release may have mended it in its own way.
        with suppress(RigError):
            if not (applied / fix.name).exists():
                _patch(tree, fix, "--forward")
                shutil.copy(fix, applied)


def _has_been_built_in(kdir: Path) -> bool:
    return any(next(kdir.glob(sign), None)
               for sign in (".config", "include/config", "arch/*/include/generated"))


def _clean_mirror(target: Target, kdir: Path, mirror: Path) -> Path:
    """Kbuild refuses to build such a tree elsewhere, and the user's build must stay."""
    run(["rsync", "--archive", "--delete", f"--link-dest={kdir}", "--exclude=/.git",
         "--exclude=*.o", "--exclude=.*.cmd", f"{kdir}/", mirror], f"mirroring {kdir}")
    run(["make", "-C", mirror, f"ARCH={target.kernel_arch}", "mrproper"])
    return mirror


@contextmanager
def configured(target: Target, kdir: Path | None = None, flavour: str = "") -> Iterator[Tree]:
    """Hold a configured tree: `kdir` as it is, or Debian's with this checkout installed."""
    if kdir and not (kdir / "drivers/perf/xpmu/Kconfig").exists():
        raise RigError(f"{kdir} has no xpmu; run: make install-kernel KDIR={kdir}")
    if kdir:
        home = cache.entry("own-tree", cache.digest(str(kdir)), lambda folder: None)
    else:
        home = source().parent
    tree = Tree(target, kdir or source(), home / f"{target.name}-{flavour}".rstrip("-"),
                VARIABLES[flavour])

    with cache.locked("kbuild"):
        if kdir and _has_been_built_in(kdir):
            tree = replace(tree, source=_clean_mirror(target, kdir, home / "mirror"))
        if not kdir:
            _fix(tree)
            run([INSTALLER, tree.source])
        _configure(tree, flavour)
        yield tree


def _device_trees(target: Target) -> list[str]:
    return sorted({machine.dtb for machine in target.machines.values() if machine.dtb})


def _build(tree: Tree, folder: Path) -> None:
    target = tree.target
    tree.make(Path(target.image).name, doing=f"building the {tree.build.name} kernel")
    shutil.copy(tree.build / target.image, folder)
    shutil.copy(tree.build / "System.map", folder)
    if dtbs := _device_trees(target):
        tree.make(*dtbs)
        for dtb in dtbs:
            shutil.copy(tree.build / "arch" / target.kernel_arch / "boot/dts" / dtb, folder)


@functools.cache
def _images(target: Target, flavour: str) -> Path:
    def build(folder: Path) -> None:
        with configured(target, flavour=flavour) as tree:
            _build(tree, folder)

    return cache.entry_for("image", [target.image, *_device_trees(target),
                                     *recipe(target, flavour)], build)


def images(target: Target, kdir: Path | None = None, flavour: str = "") -> Path:
    """A folder with the kernel image and its device trees, which no later build changes."""
    if not kdir:
        return _images(target, flavour)

    # Only Kbuild can tell what has changed in somebody's own tree.
    with configured(target, kdir, flavour) as tree:
        built = tree.build / "xpmu-images"
        built.mkdir(exist_ok=True)
        _build(tree, built)
        return cache.entry("own-image", cache.digest(built),
                           lambda folder: _copy_files(built, folder))


def _copy_files(folder: Path, to: Path) -> None:
    shutil.copytree(folder, to, dirs_exist_ok=True)


def listing(target: Target, patterns: list[str], tool: str, *options: str,
            flavour: str = "") -> str:
    """What one of binutils says of those objects of the kernel whose paths match."""
    def fill(folder: Path) -> None:
        with configured(target, flavour=flavour) as tree:
            tree.make("vmlinux.a")
            # The build folder may also hold objects of another checkout's.
            objects = [name for name in run(["ar", "t", "vmlinux.a"], cwd=tree.build).split()
                       if any(fnmatch(name, pattern) for pattern in patterns)]
            (folder / "listing").write_text(run([target.cross_compile + tool, *options, *objects],
                                                cwd=tree.build))

    key = cache.digest(images(target, flavour=flavour).name, *patterns, tool, *options)
    return (cache.entry("listing", key, fill) / "listing").read_text()


def driver_listing(target: Target, tool: str, *options: str, flavour: str = "") -> str:
    """The same for all of xpmu's, which it names from the top of this project."""
    return listing(target, [f"{DRIVER}/*"], tool, *options,
                   flavour=flavour).replace(f"{DRIVER}/", "")
