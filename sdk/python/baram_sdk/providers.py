"""What the installed apache-airflow-providers-* packages declare about themselves."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

from .exceptions import AirflowException
from .helpers import import_string


@functools.cache
def _descriptions() -> list[dict[str, Any]]:
    from importlib.metadata import entry_points  # Slow to import, and most tasks never come here.

    found = []
    for point in entry_points(group="apache_airflow_provider"):
        # The standard provider is hidden by this package, and one that is broken must not stop the others.
        with contextlib.suppress(Exception):
            found.append(point.load()())
    return found


def _declared(section: str) -> Iterator[dict[str, Any]]:
    for description in _descriptions():
        yield from description.get(section, ())


def hook_class(conn_type: str | None) -> Any:
    for entry in _declared("connection-types"):
        if entry["connection-type"] == conn_type:
            return import_string(entry["hook-class-name"])
    raise AirflowException(
        f"no installed provider has a hook for connections of type {conn_type!r}: "
        "add its apache-airflow-providers-* package to requirements.txt"
    )


def task_decorator(name: str) -> Any:
    for entry in _declared("task-decorators"):
        if entry["name"] == name:
            return import_string(entry["class-name"])
    raise AttributeError(f"no installed provider has the decorator @task.{name}: add its package to requirements.txt")


class DialectInfo(NamedTuple):
    name: str
    dialect_class_name: str


class ProvidersManager:
    """As much of Airflow's class as providers use while a task runs."""

    @property
    def providers(self) -> dict[str, SimpleNamespace]:
        from importlib.metadata import version

        return {
            data["package-name"]: SimpleNamespace(version=version(data["package-name"]), data=data)
            for data in _descriptions()
        }

    @property
    def dialects(self) -> dict[str, DialectInfo]:
        return {
            entry["dialect-type"]: DialectInfo(entry["dialect-type"], entry["dialect-class-name"])
            for entry in _declared("dialects")
        }


@functools.cache
def sql_operator(name: str, kind: str, base: type) -> type:
    """Returns PostgresOperator or one of its kin, which name their connection by its kind."""
    argument = f"{kind}_conn_id"

    def __init__(self: Any, **kwargs: Any) -> None:
        conn_id = kwargs.pop(argument, self._default_args.get(argument, f"{kind}_default"))
        base.__init__(self, **{"conn_id": conn_id, **kwargs})  # type: ignore[misc]
        setattr(self, argument, self.conn_id)

    return type(name, (base,), {"__init__": __init__})
