"""The listeners of plugins. They hear of a task instance in its own process, as in Airflow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .. import plugins
from ..helpers import determine_kwargs

# Airflow calls these in its scheduler or its DAG processor.
_NEVER_CALLED = (
    *("on_dag_run_running", "on_dag_run_success", "on_dag_run_failed", "on_dataset_created", "on_dataset_changed"),
    *("on_dataset_alias_created", "on_new_dag_import_error", "on_existing_dag_import_error"),
)

# Empty until a DAG file is to be run.
loaded: list[Any] = []


def load() -> None:
    loaded.extend(listener for plugin in plugins.declaring("listeners") for listener in plugin.listeners)


def tell(event: str, **arguments: Any) -> None:
    """Calls the listeners, the last one first. Each gets the arguments that it names."""
    for listener in reversed(loaded):
        if function := getattr(listener, event, None):
            function(**determine_kwargs(function, (), {**arguments, "session": None}))


def never_called() -> Iterator[Any]:
    for listener in loaded:
        yield from (getattr(listener, event) for event in _NEVER_CALLED if hasattr(listener, event))
