"""Puts probes on Python's ways to the world outside a process. `reads` decides which of their reports count.

Audit events cover files, sockets and processes. The clock, randomness and the environment raise none, so their
functions are wrapped. A profile function would see those too, but it slows every call of a large file.
"""

from __future__ import annotations

import contextlib
import ctypes
import datetime as dt
import functools
import gc
import os
import pathlib
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# It is given the kind of thing that was touched, and its name if it has one.
Listener = Callable[[str, Any], None]

# For each audit event, its kind and the position of the argument that names the thing.
_EVENTS: dict[str, tuple[str, int | None]] = {
    **dict.fromkeys(("open", "os.listdir", "os.scandir", "sqlite3.connect"), ("file", 0)),
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate"), ("file_change", 0)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime"), ("file_change", 0)),
    **dict.fromkeys(("os.link", "os.symlink"), ("file_change", 1)),
    **dict.fromkeys(("os.putenv", "os.unsetenv"), ("environment_change", 0)),
    **dict.fromkeys(("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getnameinfo"), ("network", None)),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"), ("network", None)),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"), ("process", None)),
    **dict.fromkeys(("_thread.start_new_thread", "_thread.start_joinable_thread"), ("thread", None)),
    "os.chdir": ("directory", None),
    "socket.gethostname": ("host", None),
    "exec": ("code", 0),
}
_CLOCKS = ("time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "clock_gettime")
# These read the clock only if they are not given a time, which is the argument at this position.
_FORMATTERS = {"localtime": 0, "gmtime": 0, "ctime": 0, "asctime": 0, "strftime": 1}
_RANDOM = [name for name in random.__all__ if name.islower() and name not in ("seed", "getstate", "setstate")]
_HOST = ("uname", "getlogin", "getuid", "geteuid", "getpid", "cpu_count")
# These clients open their connections in C, where no audit event is raised.
_NATIVE_CLIENTS = {
    **dict.fromkeys(("psycopg2", "psycopg", "pyodbc", "pymssql", "oracledb", "cx_Oracle", "duckdb"), ("connect",)),
    **dict.fromkeys(("MySQLdb", "mysql.connector"), ("connect", "Connect")),
    "grpc": ("insecure_channel", "secure_channel"),
}
# Python's importer calls the first two, and what it looks at never counts.
_UNWATCHED_MODULES = ("posix", "_frozen_importlib_external", __name__)

_listeners: list[Listener] = []


def _tell(kind: str, name: Any = None) -> None:
    for listener in _listeners:
        listener(kind, name)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS:
        return
    kind, position = _EVENTS[event]
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        kind = "file_change"
    _tell(kind, None if position is None else arguments[position])


@functools.cache
def _install_audit_hook() -> None:
    """Python has no way to remove one."""
    sys.addaudithook(_audit)


class _Probe:
    """Stands in for a built-in function. Like one, and unlike a def, it does not become a method in a class."""

    def __init__(self, function: Callable[..., Any], before: Callable[..., object]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._before = before

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._before(*args, **kwargs)
        return self._function(*args, **kwargs)

    # The standard library looks its functions up in sets, such as os.supports_fd.
    def __eq__(self, other: object) -> bool:
        return other is self or other == self._function

    def __hash__(self) -> int:
        return hash(self._function)

    def __repr__(self) -> str:
        return repr(self._function)


def _reporter(kind: str) -> Callable[..., None]:
    return lambda *_, **__: _tell(kind)


def _report_missing_time(position: int, *args: Any) -> None:
    if len(args) <= position or args[position] is None:
        _tell("clock")


def _report_status(path: Any = None, *_: Any, **__: Any) -> None:
    _tell("file_status", path)


def _report_missing_seed(_generator: Any, a: Any = None, *_: Any, **__: Any) -> None:
    if a is None:
        _tell("randomness")


def _function_probes() -> Iterator[_Probe]:
    for module, names, before in (
        (time, _CLOCKS, _reporter("clock")),
        (random, _RANDOM, _reporter("randomness")),
        (os, ("urandom", "getrandom"), _reporter("randomness")),
        (os, ("getcwd", "getcwdb", "umask"), _reporter("directory")),
        (os, ("stat", "lstat", "access", "readlink", "statvfs"), _report_status),
        (os, _HOST, _reporter("host")),
    ):
        yield from (_Probe(getattr(module, name), before) for name in names if hasattr(module, name))
    for name, position in _FORMATTERS.items():
        yield _Probe(getattr(time, name), functools.partial(_report_missing_time, position))


def _wrap_functions(undo: contextlib.ExitStack) -> None:
    """Replaces each function under all its names, since a library may have run `from time import time` long ago."""
    probes = {id(probe._function): probe for probe in _function_probes()}
    wanted = {"_urandom", *(probe._function.__name__ for probe in probes.values())}
    for names in _namespaces():
        for name in wanted & names.keys():
            if probe := probes.get(id(names[name])):
                undo.callback(names.__setitem__, name, names[name])
                names[name] = probe


def _namespaces() -> Iterator[dict[str, Any]]:
    for name, module in list(sys.modules.items()):
        if name not in _UNWATCHED_MODULES and issubclass(type(module), ModuleType):
            yield object.__getattribute__(module, "__dict__")  # vars() would load a lazy module.
    if accessor := getattr(pathlib, "_normal_accessor", None):  # Python 3.10 has its own reference to os.stat there.
        accessor.stat = accessor.stat
        yield vars(accessor)


def wrap(undo: contextlib.ExitStack, owner: Any, name: str, before: Callable[..., object]) -> None:
    """Has a module's function, or a method that is written in Python, call `before` with its arguments."""
    function = getattr(owner, name)

    @functools.wraps(function)
    def probe(*args: Any, **kwargs: Any) -> Any:
        before(*args, **kwargs)
        return function(*args, **kwargs)

    setattr(owner, name, probe)
    undo.callback(setattr, owner, name, function)


class _ClientFinder:
    """Wraps the functions of each native client as soon as it is imported."""

    def __init__(self, undo: contextlib.ExitStack) -> None:
        self._undo = undo

    def wrap(self, module: ModuleType) -> None:
        for name in _NATIVE_CLIENTS[module.__name__]:
            if hasattr(module, name):
                wrap(self._undo, module, name, _reporter("network"))

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _NATIVE_CLIENTS else None
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def exec_module(module: ModuleType) -> None:
            execute(module)
            self.wrap(module)

        loader.exec_module = exec_module
        return spec


def _wrap_native_clients(undo: contextlib.ExitStack) -> None:
    finder = _ClientFinder(undo)
    for name in _NATIVE_CLIENTS.keys() & sys.modules.keys():
        if sys.modules[name]:
            finder.wrap(sys.modules[name])
    sys.meta_path.insert(0, finder)
    undo.callback(sys.meta_path.remove, finder)


def _set_on_builtin_class(owner: type, name: str, value: Any) -> None:
    """setattr refuses a class that is written in C, and a subclass in its place would break `type(x) is datetime`."""
    gc.get_referents(vars(owner))[0][name] = value
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def _wrap_clock_method(undo: contextlib.ExitStack, owner: type, name: str) -> None:
    method = vars(owner)[name]

    @functools.wraps(method)
    def probe(cls: type, *args: Any, **kwargs: Any) -> Any:
        _tell("clock")
        return method(cls, *args, **kwargs)

    _set_on_builtin_class(owner, name, classmethod(probe))
    undo.callback(_set_on_builtin_class, owner, name, method)


@contextlib.contextmanager
def installed(listener: Listener) -> Iterator[contextlib.ExitStack]:
    """Reports to the listener while the block runs. Probes that are added to the stack end with the block too."""
    _install_audit_hook()
    with contextlib.ExitStack() as undo:
        _wrap_functions(undo)
        _wrap_native_clients(undo)
        for owner, name in ((dt.datetime, "now"), (dt.datetime, "utcnow"), (dt.date, "today")):
            _wrap_clock_method(undo, owner, name)
        wrap(undo, random.Random, "seed", _report_missing_seed)
        wrap(undo, type(os.environ), "__getitem__", lambda _environ, key: _tell("environment", key))
        wrap(undo, type(os.environ), "__iter__", _reporter("environment"))
        _listeners.append(listener)
        undo.callback(_listeners.remove, listener)
        yield undo
