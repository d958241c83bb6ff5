"""Parts of Airflow that Baram lacks. Importing one works, since providers import more than they use; using it fails."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn

from .exceptions import UnsupportedError

DATABASE = "reaches into Airflow's database, which Baram does not have: use the REST API"

_REASONS = {
    DATABASE: """
        AssetEvent AssetModel Base BaseJob BaseXCom Client DagModel DagTag DatasetEvent DatasetModel Job Log Pool
        RenderedTaskInstanceFields SerializedDagModel Session SlaMiss TaskFail TaskReschedule XCom XComModel
        clear_task_instances create_session delete_dag engine merge_conn set_state trigger_dag""",
    "is not supported: use a TaskGroup": "SubDagOperator",
    "is not supported: use the provider's hook, or fsspec": "ObjectStoragePath",
    "is not supported: post a dataset event to the API": "AssetWatcher FileDeleteTrigger",
    "is not supported: run kinit in the task, or beside Baram": "renew_from_kt",
    "is not supported: wait with a sensor, on a variable that a person sets": """
        ApprovalOperator HITLBranchOperator HITLEntryOperator HITLOperator""",
}
# By name, why it cannot work.
REFUSED = {name: reason for reason, names in _REASONS.items() for name in names.split()}


class _Refusal(UnsupportedError, AttributeError):
    """Also an AttributeError, so that hasattr() and type checkers can probe the class."""


class DatabaseModel(type):
    """The type of a class whose queries, such as DagRun.find, have nothing to run against."""

    def __getattr__(cls, name: str) -> Any:
        raise _Refusal(f"{cls.__name__}.{name} {REFUSED.get(cls.__name__, DATABASE)}")


def database_method(name: str) -> Callable[..., NoReturn]:
    """Returns a method, of a class that otherwise works, which Airflow answers from its database."""

    def refuse(self: object, *_: Any, **__: Any) -> NoReturn:
        raise UnsupportedError(f"{type(self).__name__}.{name} {DATABASE}")

    return refuse


def _stand_in(name: str) -> type:
    """Returns a class that can be imported, subclassed and named in annotations, and not called."""

    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise UnsupportedError(f"{name} {REFUSED[name]}")

    return DatabaseModel(name, (), {"__new__": refuse, "__module__": __name__})


globals().update({name: _stand_in(name) for name in REFUSED})

NEW_SESSION: Any = None


def provide_session(function: Callable[..., Any]) -> Callable[..., Any]:
    """Passes a session that fails when it is used, which some functions never do."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "session" not in inspect.signature(function).bind_partial(*args, **kwargs).arguments:
            kwargs["session"] = globals()["Session"]
        return function(*args, **kwargs)

    return call


__all__ = ["NEW_SESSION", "provide_session"]
__all__ += REFUSED
