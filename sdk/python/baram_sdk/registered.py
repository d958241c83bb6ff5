"""The classes that plugins register for the scheduler: timetables, and strategies for a task's priority."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

from . import plugins
from .exceptions import AirflowException


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def name_of(kind: type, attribute: str) -> str:
    """Returns the name by which a process that has not run the DAG's file finds the class again."""
    find(_name(kind), attribute)
    return _name(kind)


def find(name: str, attribute: str) -> Any:
    """Returns the class of that name among those that plugins list in an attribute, such as timetables."""
    module, _, shown = name.rpartition(".")
    if not module.startswith("unusual_prefix_"):  # That is a DAG file, which only its own parse and tasks run.
        shown = name
        for plugin in _plugins(module, attribute):
            for kind in getattr(plugin, attribute):
                if _name(kind) == name:
                    return kind
    raise AirflowException(
        f"the class {shown} is not registered: define it in a module, such as one in plugins/, "
        f"and list it in the {attribute} of an AirflowPlugin there"
    )


def _plugins(module: str, attribute: str) -> Iterator[Any]:
    """Yields the plugins of plugins/, those in the class's own module, and those of installed packages."""
    yield from plugins.declaring(attribute)
    if module:
        yield from filter(_is_plugin, list(vars(importlib.import_module(module)).values()))

    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    for point in entry_points(group="airflow.plugins"):
        # One that adds pages to Airflow's web server cannot be imported here, and must not stop the others.
        with contextlib.suppress(ImportError):
            yield from filter(_is_plugin, [point.load()])


def _is_plugin(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, plugins.AirflowPlugin)
