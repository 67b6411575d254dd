# SPDX-License-Identifier: GPL-2.0
"""Linux's own test of KVM's virtual PMU."""
import shutil
import tempfile
from pathlib import Path

from . import cache, kernel
from .steps import JOBS, run
from .targets import X86_64

NAME = "pmu_event_filter_test"


def event_filter_test() -> Path:
    """Static, and built against the kernel's own headers."""
    def build(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            headers, output = Path(work, "headers"), Path(work, "output")
            common = [JOBS, "ARCH=x86_64", f"CROSS_COMPILE={X86_64.cross_compile}"]
            (output / "x86_64").mkdir(parents=True)
            run(["make", "-C", kernel.source(), *common, f"O={headers}", "headers"],
                "exporting the kernel's headers")
            run(["make", "-C", kernel.source() / "tools/testing/selftests/kvm", *common,
                 f"OUTPUT={output}", f"KHDR_INCLUDES=-isystem {headers}/usr/include",
                 "LDFLAGS=-static -pthread", output / "x86_64" / NAME],
                "building KVM's selftests")
            shutil.copy(output / "x86_64" / NAME, folder)

    return cache.entry_for("kvm-selftests", [kernel.release(), Path(__file__)], build) / NAME
