"""The warm interpreter. It imports what tasks need, never runs uploaded code, and forks once for each job.

Descriptor 3 brings its orders: a length, then JSON. An order to fork comes with descriptors, which are the fork's
channel, its output, a pipe on which this process reports the fork's pid and later its wait status, and for Airflow 3
the socket that becomes its standard input.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import json
import os
import resource
import select
import signal
import site
import socket
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from .. import server
from . import debugger, signals, uploads

_MOST_COMPILED_FILES = 2000
_IMPORT_PATIENCE = 60
_PR_SET_PDEATHSIG = 1

# The modules that this process has, or has failed to import.
_tried: set[str] = set()


class _NoServer:
    """A module that asks the server for something as it is imported must be imported by each fork."""

    def call(self, op: str, arguments: dict[str, Any]) -> NoReturn:
        raise SystemExit


def _parent_death_signal() -> Callable[[], object]:
    try:
        import ctypes

        prctl = ctypes.CDLL(None).prctl
    except (ImportError, AttributeError):  # Only Linux has it.
        return lambda: None
    return lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))


_die_with_parent = _parent_death_signal()


class Runtime(Protocol):
    """What differs between the interpreter that imitates Airflow 2 and the one that hosts Airflow 3."""

    def load(self) -> None:
        """Imports what every job needs, once."""

    def rehearse(self) -> None:
        """Runs in a fork that has yet to get its job."""

    def enter(self, files: str, dag_file: str) -> None:
        """Makes the job's upload this process's own."""

    def run(self, job: dict[str, Any], loaded: Callable[[], None]) -> Any:
        """Returns the job's result. It calls loaded once the DAG file has run."""


def main(runtime: Runtime) -> None:
    os.environ.pop("PYTHONHASHSEED", None)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    server.channel = _NoServer()  # type: ignore[assignment]
    debugger.install()
    runtime.load()
    _warm({"modules": []})
    _serve(socket.socket(fileno=3), runtime)


def _serve(orders: socket.socket, runtime: Runtime) -> None:
    reports: dict[int, int] = {}
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        ready, _, _ = select.select([orders.fileno(), woken], [], [])
        if woken in ready:
            os.read(woken, 4096)
            _reap(reports)
        if orders.fileno() not in ready:
            continue
        header, descriptors, _, _ = socket.recv_fds(orders, 4, 4, socket.MSG_WAITALL)
        if not header:
            return
        if not descriptors:
            _warm(json.loads(orders.recv(int.from_bytes(header, "big"), socket.MSG_WAITALL)))
            continue
        channel, output, report, *inputs = descriptors
        if (pid := os.fork()) == 0:
            for descriptor in inputs:
                os.dup2(descriptor, 0)
            _become_fork(runtime, channel, output, [orders.detach(), woken, wake, report, *inputs, *reports.values()])
        reports[pid] = report
        _tell(report, pid)
        for descriptor in (channel, output, *inputs):
            os.close(descriptor)


def _tell(report: int, number: int) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(report, b"%d\n" % number)


def _reap(reports: dict[int, int]) -> None:
    while reports:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == 0:
            return
        if pid in reports:
            _tell(reports[pid], status)
            os.close(reports.pop(pid))


def _warm(wanted: dict[str, list[str]]) -> None:
    for name in wanted["modules"]:
        if name not in _tried:
            _tried.add(name)
            _try_import(name)
    if len(uploads.compiled) > _MOST_COMPILED_FILES:
        uploads.compiled.clear()
    for path in set(wanted.get("files", ())) - uploads.compiled.keys():
        with contextlib.suppress(OSError, SyntaxError):
            uploads.compiled[path] = uploads.compile_file(path)
    _tried.update(sys.modules)
    gc.freeze()  # Otherwise a fork's first collection would copy every page that holds an object.


def _try_import(name: str) -> None:
    """The fork that needs the module will say what is wrong with it."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with contextlib.suppress(BaseException):
        signal.alarm(_IMPORT_PATIENCE)
        importlib.import_module(name)
    signal.alarm(0)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _become_fork(runtime: Runtime, channel: int, output: int, others: list[int]) -> NoReturn:
    code = 1
    try:
        os.setsid()
        _die_with_parent()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(output, 1)
        os.dup2(output, 2)
        for descriptor in (output, *others):
            os.close(descriptor)
        os.set_inheritable(channel, False)
        signals.hold_termination_across_forks()
        if numpy := sys.modules.get("numpy.random"):  # Unlike random, it does not reseed itself after a fork.
            numpy.seed()
        server.channel = server.Channel(socket.socket(fileno=channel))
        if not select.select([channel], [], [], 0)[0]:
            runtime.rehearse()
        _run_job(runtime, server.channel.receive())
        code = 0
    except (ConnectionError, server.Closed):  # A spare that is no longer wanted.
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _run_job(runtime: Runtime, job: dict[str, Any]) -> None:
    os.chdir(job["dir"])
    os.environb.update(entry.encode().split(b"=", 1) for entry in job.get("env") or ())
    debugger.mode = job.get("debugger", "")
    pid, inherited = os.getpid(), len(sys.modules)
    runtime.enter(job["files"], job["file"])
    loaded = _module_reporter(inherited, cache_files=job["kind"] in ("task", "function"))
    result = runtime.run(job, loaded)
    if os.getpid() == pid:
        signals.end_daemons()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, ValueError):  # The task may have closed it.
            stream.flush()
    if os.getpid() == pid:  # A task that forks by itself may come back twice.
        alone = _never_had_children()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        with contextlib.suppress(ConnectionError, server.Closed):  # The Go side need not answer.
            server.call("result", data=result, alone=alone)


def _never_had_children() -> bool:
    """If so, the task is over once it has its result, and nobody need wait for this process to free its memory."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        ignores_them = signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN
        return not (ignores_them or resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt)
    return False


def _module_reporter(count: int, *, cache_files: bool) -> Callable[[], None]:
    """Returns the function to call once the DAG file has run, which has the next fork start with its imports."""
    environment = dict(os.environ._data)  # type: ignore[attr-defined]

    def report() -> None:
        # A library may read a variable, or start a thread, as it is imported. Neither would be right in a later fork.
        shareable = os.environ._data == environment and threading.active_count() == 1  # type: ignore[attr-defined]
        new = [name for name in _last(len(sys.modules) - count) if name not in _tried] if shareable else []
        modules = [name for name in new if _is_installed(name)]
        files = uploads.uncached if cache_files else []
        if modules or files:
            server.call("warm", data={"modules": modules, "files": files})

    return report


def _last(count: int) -> list[str]:
    return [name for name, _ in zip(reversed(sys.modules), range(count), strict=False)][::-1]


_LIBRARIES = tuple(os.path.join(folder, "") for folder in (os.path.dirname(os.__file__), *site.getsitepackages()))


def _is_installed(name: str) -> bool:
    """Leaves out the upload's modules, and those of PYTHONPATH, which may be edited at any time."""
    spec = getattr(sys.modules[name], "__dict__", {}).get("__spec__")
    origin = getattr(spec, "origin", None)
    return (name.startswith("airflow.") or str(origin).startswith(_LIBRARIES)) and not uploads.is_uploaded(origin)
