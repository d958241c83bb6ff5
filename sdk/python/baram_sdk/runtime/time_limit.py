"""A task's execution_timeout. It reaches the task's code as AirflowTaskTimeout, which that code may catch."""

from __future__ import annotations

import contextlib
import datetime as dt
import os
import signal
from collections.abc import Iterator

from .. import server, timezone
from ..exceptions import AirflowTaskTimeout
from ..operators.errors import with_cause
from . import debugger


class TimeLimit:
    def __init__(self, timeout: dt.timedelta | None, deadline: str | None) -> None:
        """deadline is that of an earlier round of this try, since the time counts on through a wait."""
        self.timeout = timeout
        self.deadline: dt.datetime | None = timezone.parse(deadline) if deadline else None
        self._has_expired = False

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        if not self.timeout or debugger.has_stopped:
            yield
            return
        now = timezone.utcnow()
        self.deadline = self.deadline or now + self.timeout
        seconds = (self.deadline - now).total_seconds()
        if seconds <= 0:
            self._expire()
        # The Go side stops a task that does not give way, and the programs of one that does.
        server.call("executing", data=seconds)
        signal.signal(signal.SIGALRM, lambda *_: server.between_calls(self._expire))
        has_returned = False
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            yield
            has_returned = True
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            server.call("executed", data=self._has_expired and not has_returned)

    def _expire(self) -> None:
        assert self.timeout
        self._has_expired = True
        seconds = self.timeout.total_seconds()
        error = AirflowTaskTimeout(f"Timeout, PID: {os.getpid()}")
        raise with_cause(error, f"timed out: the task ran for longer than its execution_timeout of {seconds:g}s")
