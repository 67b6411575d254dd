# SPDX-License-Identifier: GPL-2.0
"""Split a guest's console into the command's output and the kernel's, and judge the run."""
import re
from collections.abc import Callable

MARK = re.compile(rb"\x1expmu:(begin|end|tainted) ?(\d*)\x1e")
LONGEST_MARK = 40
# A pseries guest's NVRAM is blank, which the kernel takes for corrupt.
KERNEL_TROUBLE = re.compile(r"WARNING:(?! nvram)|BUG:|Oops|Internal error|Kernel panic"
                            r"|detected stall|nobody cared|UBSAN:|unreferenced object"
                            r"|turning off the locking|[Kk]memleak.* disabled")
TAINT_DIE, TAINT_WARN = 1 << 7, 1 << 9


class Console:
    """Takes the console's bytes as they come. The marks are those that `init` prints."""

    def __init__(self, on_output: Callable[[bytes], object]) -> None:
        self.on_output = on_output
        self.status: int | None = None
        self.tainted: int | None = None
        self._in_command = False
        self._pending = b""
        self._kernel_log = b""

    def feed(self, data: bytes) -> None:
        self._pending += data
        while mark := MARK.search(self._pending):
            self._pass_on(mark.start())
            self._pending = self._pending[len(mark[0]):]
            self._in_command = mark[1] == b"begin"
            if mark[1] == b"end":
                self.status = int(mark[2])
            elif mark[1] == b"tainted":
                self.tainted = int(mark[2])

        # Hold back what may be the start of a mark.
        start = self._pending.find(b"\x1e", -LONGEST_MARK)
        self._pass_on(start if start >= 0 else len(self._pending))

    def close(self) -> None:
        self._pass_on(len(self._pending))

    def _pass_on(self, length: int) -> None:
        data, self._pending = self._pending[:length], self._pending[length:]
        if self._in_command:
            self.on_output(data)
        else:
            self._kernel_log += data

    @property
    def kernel_log(self) -> str:
        return self._kernel_log.decode(errors="replace").replace("\r", "")

    def fault(self) -> str:
        """What went wrong apart from the command's own status; empty if nothing did."""
        if self.status is None or self.tainted is None:
            return "the guest stopped before it had finished"
        if self.tainted & (TAINT_DIE | TAINT_WARN) or KERNEL_TROUBLE.search(self.kernel_log):
            return "the kernel warned or oopsed"
        return ""
