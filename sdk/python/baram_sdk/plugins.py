"""Plugins. Of what one can declare, its macros, listeners, timetables and priority rules have an effect."""

from __future__ import annotations

import functools
import importlib
import os
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .configuration import conf


class AirflowPlugin:
    name: str | None = None
    macros: Sequence[Any] = ()
    listeners: Sequence[Any] = ()
    timetables: Sequence[Any] = ()
    priority_weight_strategies: Sequence[Any] = ()


def folders() -> list[Path]:
    """Returns the machine's folder of plugins and the upload's, as far as they exist."""
    names = [f"{os.environ['AIRFLOW_HOME']}/plugins"] if "AIRFLOW_HOME" in os.environ else []
    names.append(conf.get("core", "plugins_folder"))
    return [Path(name) for name in dict.fromkeys(names) if os.path.isdir(name)]


@functools.cache
def declaring(attribute: str) -> list[type[AirflowPlugin]]:
    """Returns the plugins that have something of a kind, such as "macros"."""
    found = []
    for folder in folders():
        for path in sorted(folder.rglob("*.py")):
            source = path.read_bytes()
            # A plugin that only adds pages imports Airflow's web server, and is not worth failing for.
            if b"AirflowPlugin" in source and attribute.encode() in source:
                module = importlib.import_module(".".join(path.relative_to(folder).with_suffix("").parts))
                found += [value for value in vars(module).values() if _is_plugin(value) and getattr(value, attribute)]
    return list(dict.fromkeys(found))


def _is_plugin(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, AirflowPlugin) and bool(value.name)


def macros_of(name: str) -> SimpleNamespace:
    for plugin in () if name.startswith("_") else declaring("macros"):
        if plugin.name == name:
            return SimpleNamespace(**{macro.__name__: macro for macro in plugin.macros})
    raise AttributeError(f"there is no macro {name}, and no plugin of that name")
