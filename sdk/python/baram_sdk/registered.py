"""The classes that plugins register for the scheduler: timetables, and strategies for a task's priority."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from .configuration import conf
from .exceptions import AirflowException
from .plugins import AirflowPlugin


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def name_of(kind: type, attribute: str) -> str:
    """Returns the name by which a process that has not run the DAG's file finds the class again."""
    find(_name(kind), attribute)
    return _name(kind)


def find(name: str, attribute: str) -> Any:
    """Returns the class of that name among those that plugins list in an attribute, such as timetables."""
    failures = []
    for source, load in _sources(name, attribute):
        try:
            loaded = load()
        except Exception as error:  # As in Airflow, a plugin that fails does not stop the others.
            failures.append(f"; {source} could not be loaded ({type(error).__name__}: {error})")
            continue
        for plugin in list(vars(loaded).values()) if isinstance(loaded, ModuleType) else [loaded]:
            if isinstance(plugin, type) and issubclass(plugin, AirflowPlugin):
                for kind in getattr(plugin, attribute, ()):
                    if _name(kind) == name:
                        return kind
    shown = name.rpartition(".")[2] if _is_of_dag_file(name) else name
    raise AirflowException(
        f"the class {shown} is not registered: define it in a module, such as one in plugins/, "
        f"and list it in the {attribute} of an AirflowPlugin there{''.join(failures)}"
    )


def _is_of_dag_file(name: str) -> bool:
    return name.startswith("unusual_prefix_")


def _sources(name: str, attribute: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Yields what may have the plugin, likeliest first: the class's own module, plugins/, and installed packages."""
    if _is_of_dag_file(name):
        return
    yield _importing(name.rpartition(".")[0] or name)
    folder = Path(conf.get("core", "plugins_folder"))
    for path in sorted(folder.rglob("*.py")):
        if attribute.encode() in path.read_bytes():
            yield _importing(".".join(path.relative_to(folder).with_suffix("").parts))

    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    for point in entry_points(group="airflow.plugins"):
        yield point.module, point.load


def _importing(module: str) -> tuple[str, Callable[[], Any]]:
    return module, lambda: importlib.import_module(module)
