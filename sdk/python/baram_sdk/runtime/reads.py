"""Records what a DAG file reads or changes outside its upload as it loads. Both runtimes use it.

Such a file may give other DAGs the next time, so the server parses it again, and its tasks stay in Python. In doubt a
read counts. What a library does while it is imported does not, nor what Airflow or the SDK does to build a DAG.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .. import server
from . import probes, uploads

# What a line does, for each kind of read.
_PHRASES = {
    "clock": "reads the clock",
    "randomness": "draws a random value",
    "variable": "reads the variable",
    "variable_change": "changes the variable",
    "connection": "reads the connection",
    "environment": "reads the environment",
    "environment_change": "changes the environment",
    "setting": "reads Airflow's setting",
    "file": "reads the path",
    "file_change": "changes the path",
    "module": "imports",
    "directory": "uses the working directory",
    "network": "uses the network",
    "process": "starts a process",
    "thread": "starts a thread",
    "host": "asks about the machine",
    "server": "asks the server for",
}
_MOST_READS = 100

# These count even in a library that is being imported.
_LOOKUPS = {"variable", "variable_change", "connection", "server"}
# Airflow and the SDK never do these to build a DAG.
_NEVER_OWN = {"network", "process"}
# Airflow and the SDK read for the file, not for themselves, where it calls a module that has one of these in its name.
_READERS = {
    "clock": {"timezone", "dates", "macros"},
    "randomness": {"macros", "strings", "helpers"},
    "setting": {"configuration"},
    "host": {"net", "platform", "helpers"},
}
_FRAMEWORKS = ("airflow", "baram_sdk")
# What these read goes into a message or a client's defaults, and never into a DAG.
_HARMLESS = ("logging.", "structlog.", "warnings.", "_py_warnings.", "zoneinfo.", "kubernetes.client.configuration.")

_SERVER_CALLS = {
    "variable": "variable",
    "set_variable": "variable_change",
    "delete_variable": "variable_change",
    "connection": "connection",
}
# The answers to these say nothing about the world.
_OWN_CALLS = ("mask", "is_sensitive", "inherited_secrets", "can_render", "warm")

_SDK = os.path.dirname(os.path.dirname(__file__))
_INSTALLED = (f"{os.path.dirname(os.__file__)}/", f"{_SDK}/", f"{os.devnull}/")
_INSTALLED_FOLDERS = ("/site-packages/", "/dist-packages/", "/zoneinfo/")

# Where NumPy's shared generator stands until it is first used: after its import, and after it has been seeded again.
_NUMPY_UNUSED = (623, 624)


class Read(NamedTuple):
    kind: str
    # The variable's key, the file's path, and so on. It is empty for a kind that has no names.
    name: str
    # The innermost place among the uploaded files. It is empty if none was running, as under a policy of the machine.
    file: str
    line: int

    def phrase(self) -> str:
        place = f"line {self.line} of {self.file}" if self.file else "code that the file runs"
        return f"{place} {_PHRASES[self.kind]} {self.name}".rstrip()


class Seen:
    """The first read of each thing, in order."""

    def __init__(self) -> None:
        self._reads: dict[tuple[str, str], Read] = {}
        self._probes = contextlib.ExitStack()
        self._roots = (f"{uploads.root}/", f"{os.path.realpath(uploads.root)}/")

    def report(self) -> list[dict[str, Any]]:
        return [{**read._asdict(), "phrase": read.phrase()} for read in self._reads.values()]

    def first(self) -> str | None:
        """Returns a phrase such as "line 7 of dags/a.py reads the clock", or None if the file has read nothing."""
        return next((read.phrase() for read in self._reads.values()), None)

    def watch(self, owner: Any, function: str, kind: str, name_of: Callable[..., Any]) -> None:
        """Counts each call of a function as a read. name_of is given the call's arguments."""
        probes.wrap(self._probes, owner, function, lambda *args, **kwargs: self.note(kind, name_of(*args, **kwargs)))

    def note(self, kind: str, name: Any = None) -> None:
        """Records a read by the code that is running, if it counts."""
        name = "" if name is None else str(name)
        if (kind, name) in self._reads or len(self._reads) >= _MOST_READS:
            return
        if place := _place(kind, sys._getframe(1)):
            self._reads[kind, name] = Read(kind, name, *place)

    def _hear(self, kind: str, name: Any) -> None:
        if kind in ("file", "file_status", "file_change"):
            self._hear_of_path(kind, name)
        elif kind == "code":
            self._hear_of_code(name)
        elif kind in ("environment", "environment_change") and isinstance(name, str | bytes):
            self._hear_of_environment(kind, os.fsdecode(name))
        else:
            self.note(kind)

    def _hear_of_path(self, kind: str, given: Any) -> None:
        if given is not None and not isinstance(given, str | bytes | os.PathLike):
            return  # A descriptor, which was heard of when it was opened.
        path = os.path.normpath(os.fsdecode(given or "."))
        if _is_installed(path) or path == ":memory:":
            return
        if kind != "file_change" and f"{path}/".startswith(self._roots):
            return
        # To resolve a path in the upload is to look at each folder above it.
        if kind == "file_status" and any(root.startswith(os.path.join(path, "")) for root in self._roots):
            return
        self.note("file" if kind == "file_status" else kind, path)

    def _hear_of_code(self, code: Any) -> None:
        """A module that is neither uploaded nor installed, as one on PYTHONPATH, may be edited at any time."""
        path = code.co_filename if isinstance(code, CodeType) else ""
        if os.path.isabs(path) and not (_is_installed(path) or os.path.normpath(path).startswith(self._roots)):
            self.note("module", path)

    def _hear_of_environment(self, kind: str, key: str) -> None:
        if kind == "environment_change":
            self.note(kind, key)
        elif key.startswith("AIRFLOW__"):
            self.note("setting", key)
        elif key.startswith(("AIRFLOW_VAR_", "AIRFLOW_CONN_")) and os.fsencode(key) in _environment():
            _, prefix, name = key.split("_", 2)
            self.note("variable" if prefix == "VAR" else "connection", name.lower())
        elif key != "BARAM_FILES":
            self.note(kind, key)

    def _hear_of_call(self, _channel: server.Channel, op: str, arguments: dict[str, Any]) -> None:
        if op in _SERVER_CALLS:
            self.note(_SERVER_CALLS[op], arguments.get("key"))
        elif not op.startswith(_OWN_CALLS):
            self.note("server", op)


def _environment() -> Any:
    """Returns the environment without the probes that os.environ has on it."""
    return os.environ._data  # type: ignore[attr-defined]


def _is_installed(path: str) -> bool:
    folder = f"{path}/"
    return folder.startswith(_INSTALLED) or any(name in folder for name in _INSTALLED_FOLDERS)


@functools.cache
def _role(module: str) -> str:
    if module in (__name__, probes.__name__):
        return "probe"
    if module.startswith(("importlib._bootstrap", "_frozen_importlib")):
        return "importer"
    if f"{module}.".startswith(_HARMLESS):
        return "harmless"
    return "framework" if module.partition(".")[0] in _FRAMEWORKS else "library"


def _place(kind: str, frame: FrameType | None) -> tuple[str, int] | None:
    """Returns the uploaded file and line that a read is made for, or None if it does not count."""
    always_counts = kind in _LOOKUPS or kind == "module"
    entry = None  # The outermost frame of Airflow or the SDK, which is the one that the file has called.
    while frame:
        path = frame.f_code.co_filename
        if uploads.is_uploaded(path):
            is_own = entry and not (always_counts or kind in _NEVER_OWN or _reads_for_caller(entry, kind))
            return None if is_own else (path[len(uploads.root) + 1 :], frame.f_lineno)
        role = _role(str(frame.f_globals.get("__name__")))
        if role in ("importer", "harmless") and not always_counts:
            return None
        if role == "framework":
            entry = frame
        frame = frame.f_back
    return ("", 0) if kind in _LOOKUPS or kind in _NEVER_OWN else None


def _reads_for_caller(entry: FrameType, kind: str) -> bool:
    parts = entry.f_globals["__name__"].split(".")
    if "hooks" in parts:
        return entry.f_code.co_name != "__init__"
    return not _READERS.get(kind, set()).isdisjoint(parts)


def _has_used_numpy_generator() -> bool:
    """It is written in C and was seeded before the file ran, so no probe hears of it."""
    generator = sys.modules.get("numpy.random")
    return bool(generator and generator.get_state(legacy=False)["state"].get("pos") not in _NUMPY_UNUSED)


@contextlib.contextmanager
def watching() -> Iterator[Seen]:
    """Watches the uploaded code that runs in the block."""
    seen = Seen()
    with probes.installed(seen._hear) as seen._probes:
        probes.wrap(seen._probes, server.Channel, "call", seen._hear_of_call)
        yield seen
    if _has_used_numpy_generator():
        seen._reads.setdefault(("randomness", ""), Read("randomness", "", "", 0))
