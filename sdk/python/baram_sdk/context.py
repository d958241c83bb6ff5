"""What a running task knows: the dict that holds its instance, its run and their dates."""

from __future__ import annotations

import copy
import datetime as dt
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from . import macros, policies, queries, serde, server, timezone
from .active import current
from .baseoperator import BaseOperator, Context
from .configuration import conf
from .connections import Connection
from .dagmodel import DagModel, DagTag, get_last_dagrun
from .dagrun import DagRun
from .events import DatasetEvent, DatasetModel, InletEventsAccessors, TriggeringEvents
from .exceptions import AirflowException, AirflowNotFoundException, ParamValidationError
from .helpers import as_list
from .outlets import OutletEventAccessors
from .params import ParamsDict
from .records import parse_moment
from .states import NOTSET, DagRunState, DagRunType
from .taskinstance import TaskInstance, TaskInstanceKey
from .templating import DATE_FILTERS
from .timetables import CronDataIntervalTimetable
from .variables import Variable
from .xcoms import BaseXCom, XCom

if TYPE_CHECKING:
    from .dag import DAG

__all__ = [
    "AIRFLOW_VAR_NAME_FORMAT_MAPPING",
    "BaseXCom",
    "ConnectionAccessor",
    "Context",
    "DagModel",
    "DagRun",
    "DagTag",
    "DatasetEvent",
    "DatasetModel",
    "InletEventsAccessors",
    "ParsingContext",
    "RuntimeTaskInstance",
    "RuntimeTaskInstanceProtocol",
    "TaskInstance",
    "TaskInstanceKey",
    "VariableAccessor",
    "XCom",
    "context_merge",
    "context_to_airflow_vars",
    "get_current_context",
    "get_last_dagrun",
    "get_parsing_context",
    "parse_moment",
]

RuntimeTaskInstance = RuntimeTaskInstanceProtocol = TaskInstance


def get_current_context() -> dict[str, Any]:
    if not current:
        raise AirflowException("get_current_context() works only while a task runs")
    return current


def context_merge(context: dict[str, Any], *args: Any, **kwargs: Any) -> None:
    context.update(*args, **kwargs)


class VariableAccessor:
    """var.value and var.json."""

    def __init__(self, *, deserialize_json: bool) -> None:
        self._deserialize_json = deserialize_json

    def __getattr__(self, key: str) -> Any:
        if key.startswith("__"):
            raise AttributeError(key)
        return self.get(key)

    def get(self, key: str, default: Any = NOTSET) -> Any:
        return Variable.get(key, default, deserialize_json=self._deserialize_json)


class ConnectionAccessor:
    """conn."""

    def __getattr__(self, key: str) -> Any:
        if key.startswith("__"):
            raise AttributeError(key)
        return Connection.get(key)

    def get(self, key: str, default_conn: Any = None, *, default: Any = None) -> Any:
        try:
            return Connection.get(key)
        except AirflowNotFoundException:
            return default if default_conn is None else default_conn


def _neighbours(run: DagRun, job: Mapping[str, Any]) -> tuple[Any, Any]:
    """Returns the logical dates of the scheduled runs before and after a run."""
    logical = timezone.coerce_datetime(run.logical_date)
    if run.external_trigger:
        return logical, logical
    dag = run.get_dag()
    # Only the Go side has the schedule of a YAML DAG, and for a plain cron line it has done the work already.
    if job.get("kind") == "function" or ("next_tick" in job and type(dag.timetable) is CronDataIntervalTimetable):
        return parse_moment(job.get("prev_tick")), parse_moment(job.get("next_tick"))
    following = dag.next_dagrun_info(dag.get_run_data_interval(run), restricted=False)
    return dag.previous_schedule(logical), following and timezone.coerce_datetime(following.logical_date)


def _last_success(ti: TaskInstance) -> dict[str, Any]:
    """Returns the dates of the latest earlier run that succeeded."""
    run, fields = ti.dag_run, None
    if run.logical_date is not None:
        before = queries.as_text(timezone.coerce_datetime(run.logical_date))
        fields = server.find("previous_run", dag_id=run.dag_id, before=before, state="success")
    fields = fields or {}
    names = ("data_interval_start", "data_interval_end", "start_date", "end_date")
    dates = {f"prev_{name}_success": parse_moment(fields.get(name)) for name in names}
    # Airflow takes this one from the task's own instance in that run: none of a mapped task has the index -1.
    has_instance = not ti.is_mapped
    if fields and has_instance and fields.get("version") != getattr(run, "_baram_version", None):
        query = {"dag_id": run.dag_id, "run_ids": [fields["run_id"]], "task_ids": [ti.task_id]}
        has_instance = queries.count_instances(**query) > 0
    return {**dates, "prev_execution_date_success": parse_moment(fields.get("logical_date")) if has_instance else None}


def _dates(ti: TaskInstance, job: Mapping[str, Any]) -> dict[str, Any]:
    run = ti.dag_run
    logical = timezone.coerce_datetime(run.logical_date)
    if logical is None:
        return {"prev_start_date_success": None, "prev_end_date_success": None}
    values = {name: show(logical) for name, show in DATE_FILTERS.items()}
    previous, following = _neighbours(run, job)
    day = dt.timedelta(days=1)
    for name, moment in dict(yesterday=logical - day, tomorrow=logical + day, prev=previous, next=following).items():
        values[f"{name}_ds"] = DATE_FILTERS["ds"](moment)
        values[f"{name}_ds_nodash"] = DATE_FILTERS["ds_nodash"](moment)
    return {
        **values,
        **_last_success(ti),
        "logical_date": logical,
        "execution_date": logical,
        "data_interval_start": timezone.coerce_datetime(run.data_interval_start or logical),
        "data_interval_end": timezone.coerce_datetime(run.data_interval_end or logical),
        "prev_execution_date": previous,
        "next_execution_date": following,
    }


def merged_params(ti: TaskInstance) -> dict[str, Any]:
    of_dag, of_task = ParamsDict(ti.task.dag.params), ParamsDict(ti.task.params)
    return copy.deepcopy({**of_dag.dump(), **of_task.dump(), **ti.dag_run.conf})


def check_params(ti: TaskInstance) -> None:
    """Checks a task's own params against the run's conf. The server has checked the DAG's as it made the run."""
    dag_params, params, given = ParamsDict(ti.task.dag.params), ParamsDict(ti.task.params), ti.dag_run.conf
    for name in params:
        param = params.get_param(name)
        if name in dag_params and vars(dag_params.get_param(name)) == vars(param):
            continue
        value = given.get(name, param.value)
        if value is NOTSET:
            raise ParamValidationError(f"Invalid input for param {name}: it has no default, and the run gives no value")
        problem = param.schema and server.find("check_param", fields={"schema": param.schema}, data=serde.plain(value))
        if problem:
            raise ParamValidationError(f"Invalid input for param {name}: {problem}")


def _values(ti: TaskInstance, job: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Returns the keys of Airflow 2.11's context."""
    task, run = ti.task, ti.get_dagrun()
    dates = _dates(ti, job or {})
    return {
        **dates,
        "conf": conf,
        "conn": ConnectionAccessor(),
        "dag": task.dag,
        "dag_run": run,
        "expanded_ti_count": ti.assignment.get("expanded_count"),
        "inlet_events": InletEventsAccessors(as_list(task.inlets)),
        "inlets": task.inlets,
        "macros": macros,
        "map_index_template": task.map_index_template,
        "outlet_events": OutletEventAccessors(as_list(task.outlets)),
        "outlets": task.outlets,
        "params": merged_params(ti),
        "run_id": ti.run_id,
        "task": task,
        "task_instance": ti,
        "task_instance_key_str": f"{ti.dag_id}__{ti.task_id}__{dates.get('ds_nodash', ti.run_id)}",
        "test_mode": ti.test_mode,
        "ti": ti,
        "triggering_dataset_events": TriggeringEvents(run),
        "var": {"json": VariableAccessor(deserialize_json=True), "value": VariableAccessor(deserialize_json=False)},
    }


TaskInstance._baram_make_context = _values


def _own_run(dag: DAG, job: Mapping[str, Any]) -> DagRun:
    fields = job["assignment"]["run"]
    run = DagRun._baram_from({**fields, "conf": fields["conf"] or {}}, dag)
    run._baram_fixed = frozenset({"state", "note"})
    return run


def _is_for_airflow3(dag: DAG) -> bool:
    """Tells a file that release 0.1.0 stored although it was written for Airflow 3. Providers import the SDK too."""
    if "airflow.sdk" not in sys.modules:
        return False
    path = Path(dag.fileloc)
    return path.is_file() and b"airflow.sdk" in path.read_bytes()


def _make_current(ti: TaskInstance, job: Mapping[str, Any]) -> dict[str, Any]:
    values = _values(ti, job)
    current.clear()
    current.update(values)
    current.instance = ti
    current.is_of_dag_file = job.get("kind") != "function" and not job.get("rehearsal")
    current.pulls_lists = not current.is_of_dag_file
    # Providers take this for Airflow 3, and may ask for its keys.
    current.unlisted = {
        "task_reschedule_count": ti.assignment.get("round", 1) - 1,
        "triggering_asset_events": values["triggering_dataset_events"],
    }
    if current.is_of_dag_file and _is_for_airflow3(ti.task.dag):
        current.update(current.unlisted)
        current.pulls_lists = True
        run = ti.dag_run
        vars(run).update(run_type=DagRunType(run.run_type), state=DagRunState(run.state))
    return current


def start(task: BaseOperator, job: Mapping[str, Any], state: str = "running") -> dict[str, Any]:
    """Builds the context of a task, and makes it the current one."""
    ti = TaskInstance._baram_running(task, _own_run(task.dag, job), job["assignment"], state)
    if job.get("debugger"):  # Only `baram tasks test` has one.
        ti.test_mode = True
    return _make_current(ti, job)


def start_of_run(dag: DAG, job: Mapping[str, Any]) -> dict[str, Any]:
    """As in Airflow, a run's callback gets the context of one of its tasks: here a failed one, if there is one."""
    run = _own_run(dag, job)
    instances = [ti for ti in run.get_task_instances() if ti.task is not None and ti.state != "removed"]
    failed = [ti for ti in instances if ti.state == "failed"]
    assignment = {"run": job["assignment"]["run"]}
    if instances:
        ti = (failed or instances)[-1]
        ti.assignment = assignment
    else:
        ti = TaskInstance._baram_running(BaseOperator(task_id="none", dag=dag), run, assignment, "")
    return _make_current(ti, job)


# By the name of each of Airflow's variables, the key of the context and the attribute that give its value.
_VARIABLES = {
    "dag_id": ("task_instance", "dag_id"),
    "task_id": ("task_instance", "task_id"),
    "execution_date": ("task_instance", "execution_date"),
    "logical_date": ("task_instance", "logical_date"),
    "try_number": ("task_instance", "try_number"),
    "dag_run_id": ("dag_run", "run_id"),
    "dag_owner": ("task", "owner"),
    "dag_email": ("task", "email"),
}
AIRFLOW_VAR_NAME_FORMAT_MAPPING = {
    f"AIRFLOW_CONTEXT_{name.upper()}": {
        "default": f"airflow.ctx.{name}",
        "env_var_format": f"AIRFLOW_CTX_{name.upper()}",
    }
    for name in _VARIABLES
}


def context_to_airflow_vars(context: Mapping[str, Any], in_env_var_format: bool = False) -> dict[str, str]:
    variables = {}
    prefix = "AIRFLOW_CTX_" if in_env_var_format else "airflow.ctx."
    for name, text in policies.get_airflow_context_vars(context).items():
        if not (isinstance(name, str) and isinstance(text, str)):
            raise TypeError(f"get_airflow_context_vars must give text for both key and value, and not so for {name!r}")
        if not name.startswith(prefix):
            name = prefix + (name.upper() if in_env_var_format else name)
        variables[name] = text
    for name, (key, attribute) in _VARIABLES.items():
        value = getattr(context.get(key), attribute, None)
        if isinstance(value, dt.datetime):
            value = value.isoformat()
        if value:
            spelled = prefix + (name.upper() if in_env_var_format else name)
            variables[spelled] = ",".join(value) if isinstance(value, list) else str(value)
    return variables


class ParsingContext(NamedTuple):
    dag_id: str | None = None
    task_id: str | None = None


parsing = ParsingContext()


def get_parsing_context() -> ParsingContext:
    """Tells a file that makes many DAGs which one this process needs. Both ids are None during an upload."""
    return parsing
