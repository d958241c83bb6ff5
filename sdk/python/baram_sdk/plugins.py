"""Plugins. Of what one can declare, only its macros have an effect."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from .configuration import conf

T = TypeVar("T")


class AirflowPlugin:
    name: str | None = None
    macros: Sequence[Any] = ()


def hookimpl(function: T) -> T:
    """Marks a listener or a cluster policy, which Baram never calls."""
    return function


@functools.cache
def _macros() -> dict[str, SimpleNamespace]:
    found = {}
    folder = Path(conf.get("core", "plugins_folder"))
    for path in sorted(folder.rglob("*.py")):
        source = path.read_bytes()
        # A plugin that adds pages imports Airflow's web server, and is not worth failing for.
        if b"AirflowPlugin" in source and b"macros" in source:
            for value in vars(
                importlib.import_module(".".join(path.relative_to(folder).with_suffix("").parts))
            ).values():
                if isinstance(value, type) and issubclass(value, AirflowPlugin) and value.name:
                    found[value.name] = SimpleNamespace(**{macro.__name__: macro for macro in value.macros})
    return found


def macros_of(name: str) -> SimpleNamespace:
    if name.startswith("_") or name not in _macros():
        raise AttributeError(f"there is no macro {name}, and no plugin of that name")
    return _macros()[name]
