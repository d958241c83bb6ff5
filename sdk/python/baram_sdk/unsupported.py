"""Parts of Airflow that Baram lacks. Importing one works, since providers import more than they use; using it fails."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn

from . import server
from .exceptions import UnsupportedError

DATABASE = "reaches into Airflow's database, which Baram does not have: use the REST API"

_REASONS = {
    DATABASE: """
        AssetEvent AssetModel Base BaseJob Client Job Log Pool RenderedTaskInstanceFields SerializedDagModel SlaMiss
        TaskFail TaskReschedule XComModel clear_task_instances delete_dag engine merge_conn set_state trigger_dag""",
    "is not supported: use a TaskGroup": "SubDagOperator",
    "is not supported: use the provider's hook, or fsspec": "ObjectStoragePath",
    "is not supported: post a dataset event to the API": "AssetWatcher FileDeleteTrigger",
    "is not supported: run kinit in the task, or beside Baram": "renew_from_kt",
    "is not supported: wait with a sensor, on a variable that a person sets": """
        ApprovalOperator HITLBranchOperator HITLEntryOperator HITLOperator""",
}
# By name, why it cannot work.
REFUSED = {name: reason for reason, names in _REASONS.items() for name in names.split()}

_METHODS = {
    "DAG": "clear create_dagrun set_dag_runs_state set_task_group_state set_task_instance_state",
    "BaseOperator": "clear run",
    "TaskInstance": """
        are_dependencies_met check_and_change_state_before_execution clear_db_references command_as_list defer_task
        dry_run email_alert error fetch_handle_failure_context filter_for_tis generate_command
        get_email_subject_content get_failed_dep_statuses get_rendered_k8s_spec get_rendered_template_fields
        get_truncated_error_traceback handle_failure insert_mapping render_k8s_pod_yaml run save_to_db
        schedule_downstream_tasks set_state ti_selector_condition""",
    "DagRun": """
        get_db_log_template get_latest_runs get_log_filename_template get_log_template next_dagruns_to_examine
        notify_dagrun_state_changed schedule_tis set_state task_instance_scheduling_decisions update_state
        verify_integrity""",
    "DagModel": """
        calculate_dagrun_date_fields dags_needing_dagruns deactivate_deleted_dags get_dataset_triggered_next_run_info
        set_is_paused""",
    "Session": """
        add add_all bulk_insert_mappings bulk_save_objects bulk_update_mappings connection delete execute get get_bind
        merge query refresh scalar scalars""",
}
# By class, the methods that are refused although the class works. Each writes, or is part of Airflow's own machinery.
REFUSED_METHODS = {owner: frozenset(names.split()) for owner, names in _METHODS.items()}


class Refusal(UnsupportedError, AttributeError):
    """Also an AttributeError, so that hasattr() and type checkers can probe for what is refused."""


class DatabaseModel(type):
    """The type of a class whose columns, such as DagRun.dag_id, have no query to be part of."""

    def __getattr__(cls, name: str) -> Any:
        raise Refusal(f"{cls.__name__}.{name} {REFUSED.get(cls.__name__, DATABASE)}")


def database_method(name: str, owner: str = "") -> Callable[..., Any]:
    """Returns a method, of a class that otherwise works, which Airflow answers from its database."""

    def refuse(*args: Any, **kwargs: Any) -> Any:
        full_name = f"{owner or type(args[0]).__name__}.{name}"
        # In a team's own tests, the stand-in for the server has some of these.
        stand_in = getattr(server, "stand_in", None) if server.channel is None else None
        if method := stand_in and stand_in.method(full_name):
            return method(*args, **kwargs)
        raise UnsupportedError(f"{full_name} {DATABASE}")

    return refuse


def refuse_methods(cls: type, owner: str) -> None:
    """Gives a class the methods that REFUSED_METHODS lists under a name."""
    for name in REFUSED_METHODS.get(owner, ()):
        setattr(cls, name, database_method(name, owner))


def _stand_in(name: str) -> type:
    """Returns a class that can be imported, subclassed and named in annotations, and not called."""

    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise UnsupportedError(f"{name} {REFUSED[name]}")

    return DatabaseModel(name, (), {"__new__": refuse, "__module__": __name__})


globals().update({name: _stand_in(name) for name in REFUSED})

NEW_SESSION: Any = None


class Session(metaclass=DatabaseModel):
    """It can be opened, passed to the calls that Baram answers, and closed. Any other use is refused."""

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None: ...

    def __getattr__(self, name: str) -> Any:
        raise Refusal(f"Session.{name} {DATABASE}")

    @staticmethod
    def close(*_: Any) -> None:
        """Has nothing to do, nor have its other names: every change is refused as it is made."""

    commit = rollback = flush = remove = expunge = expunge_all = close


refuse_methods(Session, "Session")


def create_session() -> Session:
    return Session()


def provide_session(function: Callable[..., Any]) -> Callable[..., Any]:
    names = list(inspect.signature(function).parameters)
    if "session" not in names:
        raise ValueError(f"Function {function.__qualname__} has no `session` argument")

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) <= names.index("session"):
            kwargs.setdefault("session", Session())
        return function(*args, **kwargs)

    return call


__all__ = ["NEW_SESSION", "Session", "create_session", "provide_session"]
__all__ += REFUSED
