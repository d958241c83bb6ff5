"""How SIGTERM reaches a task, and the processes that the task forks."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable

_DAEMON_GRACE_SECONDS = 1

# The signal mask that each thread had before its fork.
_before = threading.local()


class _StopTask:
    """The task's own handler. It has a class, so that a fork can tell it from one that the task has installed."""

    def __init__(self, stop: Callable[[], None]) -> None:
        self.stop = stop

    def __call__(self, *_: object) -> None:
        self.stop()


def on_termination(stop: Callable[[], None]) -> None:
    """Has SIGTERM call stop in this process. It simply ends the task's forks."""
    signal.signal(signal.SIGTERM, _StopTask(stop))


def hold_termination_across_forks() -> None:
    """Makes sure that a worker of multiprocessing ends when it is told to, however soon after its start.

    Python drops a signal that comes before a new fork has set itself up, so the signal is blocked until then. And it
    puts off a handler whose signal comes just before a system call until that call returns, so the fork has none.
    """
    os.register_at_fork(before=_block, after_in_parent=_unblock, after_in_child=_unblock_in_fork)


def _block() -> None:
    _before.mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])


def _unblock() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _before.mask)


def _unblock_in_fork() -> None:
    if isinstance(signal.getsignal(signal.SIGTERM), _StopTask):
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _unblock()


def end_daemons() -> None:
    """Ends the daemons of multiprocessing, as a normal exit would. A task's other children run on, as in Airflow."""
    multiprocessing = sys.modules.get("multiprocessing")
    if not multiprocessing:
        return
    daemons = [child for child in multiprocessing.active_children() if child.daemon]
    for daemon in daemons:
        daemon.terminate()
    for daemon in daemons:
        daemon.join(_DAEMON_GRACE_SECONDS)
        with contextlib.suppress(ValueError):  # Another thread has closed it.
            daemon.kill()  # It may have a handler of its own.
