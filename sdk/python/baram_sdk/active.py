"""The context of the task that this process is running, apart from `context` so that operators can read it too."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any


class Current(dict[str, Any]):
    """A context that also answers to some keys that it does not list, so that those stay out of **kwargs."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unlisted: dict[str, Any] = {}
        # The task instance. A task may put anything under the key "ti".
        self.instance: Any = None
        # False for a function in a YAML DAG, whose XComs are plain data that Go reads too, and for a rehearsal.
        self.is_of_dag_file = True
        # Whether xcom_pull gives a list for several values, and not Airflow 2's lazy sequence.
        self.pulls_lists = False

    def __missing__(self, key: str) -> Any:
        return self.unlisted[key]

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self.unlisted.get(key, default))

    def clear(self) -> None:
        super().clear()
        vars(self).update(vars(Current()))


# Empty while no task runs. It is changed in place, never replaced.
current = Current()
# In a process that runs many triggers, the task instance that this one is for.
deferred_instance: ContextVar[Any] = ContextVar("deferred_instance", default=None)
