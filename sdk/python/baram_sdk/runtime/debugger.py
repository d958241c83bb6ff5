"""What breakpoint() and pdb do in a job. Both runtimes use it, so it imports nothing of either.

A job has no terminal. Under `baram tasks test` the debugger writes to the task's log, which that command prints, and
asks the Go side for each line that the user types. Anywhere else a breakpoint is an error.
"""

from __future__ import annotations

import bdb
import contextlib
import io
import os
import pdb
import signal
import sys
from types import FrameType
from typing import Any

from .. import server

# The job's "debugger": see internal/task/python/console.go.
mode = ""
# Whether this process has stopped in the debugger. From then on its task has no execution_timeout.
has_stopped = False


class BreakpointError(RuntimeError): ...


class _Keyboard(io.TextIOBase):
    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        with contextlib.suppress(ConnectionError, server.Closed):
            return str(server.call("read_line"))
        return ""


class _Debugger(pdb.Pdb):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A remote debugger brings its own streams, and is left alone.
        self._wants_terminal = self.stdin is sys.stdin

    def set_trace(self, frame: FrameType | None = None, **kwargs: Any) -> None:
        if self._wants_terminal and not _may_stop():
            return
        super().set_trace(frame or sys._getframe(1), **kwargs)

    def interaction(self, *args: Any, **kwargs: Any) -> None:
        if not self._wants_terminal:
            super().interaction(*args, **kwargs)
            return
        if not _may_stop():
            self.set_continue()
            return
        _lift_time_limit()
        # The task may have redirected its output, and the command interact reads sys.stdin.
        streams = sys.stdin, sys.stdout
        self.use_rawinput = False
        sys.stdin = self.stdin = _Keyboard()  # type: ignore[assignment]
        sys.stdout = self.stdout = sys.__stdout__ or sys.stdout
        try:
            super().interaction(*args, **kwargs)
        finally:
            sys.stdin, sys.stdout = streams


def _may_stop() -> bool:
    if not mode:
        raise BreakpointError("nobody can answer a breakpoint here: remove it, or run the task with `baram tasks test`")
    return mode != "pass" and bool(server.call("debugging"))


def _lift_time_limit() -> None:
    global has_stopped
    has_stopped = True
    signal.setitimer(signal.ITIMER_REAL, 0)


def install() -> None:
    """Runs in the warm interpreter, before any library can subclass pdb's own."""
    pdb.Pdb = _Debugger  # type: ignore[misc]


def disable_in_programs() -> None:
    """For Airflow 3, whose programs inherit the task's socket as standard input, and would wait on it for ever."""
    if not os.environ.get("PYTHONBREAKPOINT"):
        os.environ["PYTHONBREAKPOINT"] = "0"
        sys.breakpointhook = pdb.set_trace


def post_mortem(error: BaseException) -> None:
    """Opens the debugger where a task has failed, if --post-mortem asks for that."""
    if mode == "post_mortem" and error.__traceback__ and not isinstance(error, bdb.BdbQuit):
        pdb.post_mortem(error.__traceback__)
