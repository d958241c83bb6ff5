"""The line to the Go process that started this one: one JSON object a line, each call followed by its answer."""

from __future__ import annotations

import json
import os
import socket
import tempfile
import threading
from collections.abc import Callable
from typing import IO, Any

from .exceptions import AirflowException, AirflowNotFoundException, DagRunAlreadyExists

_ERRORS = {"not_found": AirflowNotFoundException, "run_exists": DagRunAlreadyExists}


class Closed(AirflowException): ...


class _Calling(threading.local):
    """While a thread is in a call, what is to run once it has its answer. Otherwise None."""

    postponed: list[Callable[[], None]] | None = None


_calling = _Calling()


def between_calls(action: Callable[[], None]) -> None:
    """Runs a signal handler's action now, or as the present call ends, whose answer would otherwise stay unread."""
    if _calling.postponed is None:
        action()
    else:
        _calling.postponed.append(action)


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._stream = connection.makefile("rwb")
        self._threads = threading.RLock()
        self._processes: IO[bytes] | None = None
        os.register_at_fork(before=self._share)

    def _share(self) -> None:
        # A task that forks (multiprocessing) shares the socket with its children, which a thread lock does not reach.
        self._processes = self._processes or tempfile.TemporaryFile()

    def receive(self) -> Any:
        line = self._stream.readline()
        if not line:
            raise Closed("Baram has closed the connection to this task")
        return json.loads(line)

    def call(self, op: str, arguments: dict[str, Any]) -> Any:
        text = json.dumps({"op": op, "args": arguments}, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
        postponed: list[Callable[[], None]] = []
        try:
            _calling.postponed = postponed
            answer = self._exchange(text)
        finally:
            _calling.postponed = None
            for action in postponed:
                action()
        if "error" in answer:
            raise _ERRORS.get(answer.get("kind"), AirflowException)(answer["error"])
        return answer.get("value")

    def _exchange(self, text: str) -> Any:
        with self._threads:
            lock = self._processes
            if lock:
                os.lockf(lock.fileno(), os.F_LOCK, 0)
            try:
                self._stream.write(text.encode(errors="replace") + b"\n")
                self._stream.flush()
                return self.receive()
            finally:
                if lock:
                    os.lockf(lock.fileno(), os.F_ULOCK, 0)


# None outside Baram, as in a unit test.
channel: Channel | None = None
# What answers in place of a server in a team's own tests: see baram_sdk.local.
stand_in: Any = None


def call(op: str, **arguments: Any) -> Any:
    line = channel or stand_in
    if line is None:
        raise AirflowException(f"{op} needs a Baram server, and this process was not started by one")
    return line.call(op, arguments)


def find(op: str, **arguments: Any) -> Any:
    """Looks something up, and returns None if it does not exist or there is no server."""
    line = channel or stand_in
    try:
        return line.call(op, arguments) if line else None
    except AirflowNotFoundException:
        return None
