"""How SIGTERM reaches a task, and the processes that the task forks."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable

# The signal mask that each thread had before its fork.
_before = threading.local()


def on_termination(stop: Callable[[], None]) -> None:
    """Has SIGTERM call stop. The task's forks inherit the handler, and there it only exits, as in Airflow."""
    task_pid = os.getpid()

    def handle(*_: object) -> None:
        if os.getpid() != task_pid:
            os._exit(1)
        stop()

    signal.signal(signal.SIGTERM, handle)


def hold_termination_across_forks() -> None:
    """Python drops a signal that has a handler and comes before a new fork has set itself up.

    A worker of multiprocessing that is ended just after its start would then run on. A blocked signal waits instead.
    """
    os.register_at_fork(before=_block, after_in_parent=_unblock, after_in_child=_unblock)


def _block() -> None:
    _before.mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])


def _unblock() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _before.mask)
