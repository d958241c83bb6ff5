"""Parts of Airflow that code reports to or reads settings from, and that can do nothing without changing a result."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from .exceptions import AirflowException
from .importer import AIRFLOW_VERSION
from .timezone import default_timezone


class _Sink:
    """Takes any call, also as a `with` block or a decorator."""

    def __getattr__(self, name: str) -> _Sink:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **_: Any) -> Any:
        return args[0] if len(args) == 1 and callable(args[0]) else self

    def __enter__(self) -> _Sink:
        return self

    def __exit__(self, *_: object) -> None: ...


version = AIRFLOW_VERSION
PY36, PY37, PY38, PY39, PY310, PY311, PY312 = (sys.version_info >= (3, minor) for minor in range(6, 13))
Stats = Trace = _Sink()
TIMEZONE = default_timezone()
TemporaryDirectory = functools.partial(tempfile.TemporaryDirectory)
AUTO = "auto"
WEB_COLORS = {"LIGHTBLUE": "#4d9de0", "LIGHTORANGE": "#ff9933"}


class NoOpCollector(_Sink):
    collected_assets = ()  # Providers look for it on the class, to tell Airflow 3's collector from that of 2.


def get_hook_lineage_collector() -> NoOpCollector:
    return NoOpCollector()


def mkdirs(path: str, mode: int) -> None:
    os.makedirs(path, mode, exist_ok=True)


def _yaml(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: getattr(importlib.import_module("yaml"), name)(*args, **kwargs)


safe_load = _yaml("safe_load")
safe_load_all = _yaml("safe_load_all")
dump = _yaml("dump")
safe_dump = _yaml("safe_dump")


@dataclasses.dataclass
class File:
    url: str
    type_hint: str | None = None


class DownstreamTasksSkipped(AirflowException): ...


class DagRunTriggerException(AirflowException): ...
