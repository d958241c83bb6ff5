"""What a running task knows: its instance, its run, and the dict that holds them."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import re
import socket
from collections import UserDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, urlencode

import pendulum

from . import datasets, macros, serde, server, shellguard
from .active import current
from .baseoperator import BaseOperator
from .baseoperator import Context as Context
from .configuration import conf
from .connections import Connection
from .datasets import Asset, ByDataset, OutletEvent
from .exceptions import AirflowException, AirflowNotFoundException
from .helpers import as_list, is_container
from .states import NOTSET, XCOM_RETURN_KEY, DagRunState, DagRunType, TaskInstanceState
from .templating import DATE_FILTERS
from .unsupported import DatabaseModel, database_method
from .variables import Variable

if TYPE_CHECKING:
    from .dag import DAG

_GO_TIME = re.compile(r"(.{19})\.?(\d*)(.+)")


def get_current_context() -> dict[str, Any]:
    if not current:
        raise AirflowException("get_current_context() works only while a task runs")
    return current


def context_merge(context: dict[str, Any], *args: Any, **kwargs: Any) -> None:
    context.update(*args, **kwargs)


def parse_moment(text: str | None) -> Any:
    if not text:
        return None
    # Go writes nanoseconds and Z, and pendulum.parse would take a fifth of a short task's time.
    seconds, fraction, zone = _GO_TIME.split(text)[1:4]
    whole = dt.datetime.fromisoformat(seconds + zone.replace("Z", "+00:00")).astimezone(dt.timezone.utc)
    return pendulum.DateTime(*whole.timetuple()[:6], int(fraction.ljust(6, "0")[:6]), tzinfo=pendulum.UTC)


_AIRFLOW2_TYPES = {
    "asset_triggered": "dataset_triggered",
    "operator_triggered": "manual",
    "asset_materialization": "manual",
}


class DagRun(metaclass=DatabaseModel):
    def __init__(self, fields: Mapping[str, Any], dag: DAG | None = None) -> None:
        self.dag = dag
        self.dag_id: str = fields["dag_id"]
        self.run_id: str = fields["run_id"]
        self.run_type = DagRunType(_AIRFLOW2_TYPES.get(fields["run_type"], fields["run_type"]))
        self.state = DagRunState(fields["state"])
        self.logical_date = self.execution_date = parse_moment(fields["logical_date"])
        self.data_interval_start = parse_moment(fields["data_interval_start"])
        self.data_interval_end = parse_moment(fields["data_interval_end"])
        self.run_after = parse_moment(fields.get("run_after"))
        self.clear_number: int = fields.get("clear_number", 0)
        self.triggering_user_name: str | None = fields.get("triggering_user") or None
        self.start_date = parse_moment(fields["start_date"])
        self.end_date = parse_moment(fields["end_date"])
        self.external_trigger: bool = fields["external_trigger"]
        self.conf: dict[str, Any] = fields["conf"] or {}

    def __repr__(self) -> str:
        return f"<DagRun {self.dag_id} @ {self.logical_date}: {self.run_id}, state:{self.state}>"

    set_state = database_method("set_state")

    def get_state(self) -> DagRunState:
        return self.state

    def get_dag(self) -> DAG | None:
        return self.dag

    def get_previous_dagrun(self, state: str | None = None) -> DagRun | None:
        previous = self._previous(state)
        if previous:
            shellguard.other_runs.add((previous.dag_id, previous.run_id))
        return previous

    def _previous(self, state: str | None) -> DagRun | None:
        if self.logical_date is None:
            return None
        before = self.logical_date.isoformat()
        fields = server.find("previous_run", dag_id=self.dag_id, before=before, state=state or "")
        return DagRun(fields, self.dag) if fields else None

    def get_task_instances(self, state: Any = None) -> list[TaskInstance]:
        return [ti for ti in self._instances([]) if not state or ti.state in as_list(state)]

    def get_task_instance(self, task_id: str) -> TaskInstance | None:
        return next(iter(self._instances([task_id])), None)

    def _instances(self, task_ids: list[str]) -> list[TaskInstance]:
        known = self.dag.task_dict if self.dag else {}  # A YAML DAG's other tasks have no objects.
        return [
            TaskInstance(known.get(row["task_id"]) or BaseOperator(row["task_id"]), self, {}, row["state"])
            for row in server.call("instances", run_id=self.run_id, task_ids=task_ids) or []
            if row["state"] != "absent"
        ]


class TaskInstanceKey(NamedTuple):
    dag_id: str
    task_id: str
    run_id: str
    try_number: int = 1
    map_index: int = -1


class TaskInstance(metaclass=DatabaseModel):
    def __init__(self, task: BaseOperator, run: DagRun, assignment: Mapping[str, Any], state: str = "running") -> None:
        self.task = task
        self.dag_run = run
        self.assignment = assignment
        self.dag_id = run.dag_id
        self.task_id = task.task_id
        self.run_id = run.run_id
        self.id = assignment.get("attempt_id")
        self.map_index: int = assignment.get("map_index", -1)
        self.try_number: int = assignment.get("try_number", 1)
        self.max_tries: int = assignment.get("max_tries", task.retries)
        self.state = None if state in ("", "none") else TaskInstanceState(state)
        self.logical_date = self.execution_date = run.logical_date
        self.start_date = parse_moment(assignment.get("start_date"))
        self.end_date: dt.datetime | None = None
        self.duration: float | None = None
        self.hostname = socket.gethostname()
        self.operator = task.task_type
        self.pool = task.pool
        self.queue = task.queue
        self.priority_weight = task.priority_weight
        self.task_display_name = task.task_display_name
        self.is_mapped = self.map_index >= 0

    def __repr__(self) -> str:
        return f"<TaskInstance: {self.dag_id}.{self.task_id} {self.run_id} [{self.state}]>"

    @property
    def key(self) -> TaskInstanceKey:
        return TaskInstanceKey(self.dag_id, self.task_id, self.run_id, self.try_number, self.map_index)

    @property
    def log_url(self) -> str:
        index = {"map_index": self.map_index} if self.is_mapped else {}
        query = urlencode({"dag_run_id": self.run_id, "task_id": self.task_id, **index, "try_number": self.try_number})
        return f"{conf.get('api', 'base_url')}/dags/{quote(self.dag_id)}/grid?{query}"

    set_state = database_method("set_state")
    refresh_from_db = database_method("refresh_from_db")

    def get_dagrun(self) -> DagRun:
        return self.dag_run

    def current_state(self) -> TaskInstanceState | None:
        return self.state

    def is_eligible_to_retry(self) -> bool:
        return self.try_number <= self.max_tries

    def get_template_context(self) -> dict[str, Any]:
        return get_current_context()

    def render_templates(self, context: dict[str, Any] | None = None, jinja_env: Any = None) -> BaseOperator:
        self.task.render_template_fields(context or current, jinja_env)
        return self.task

    def xcom_push(self, key: str, value: Any, execution_date: Any = None) -> None:
        server.call("put_xcom", key=key, data=serde.serialize(value))

    def xcom_pull(
        self,
        task_ids: str | Iterable[str] | None = None,
        dag_id: str | None = None,
        key: str | None = XCOM_RETURN_KEY,
        include_prior_dates: bool = False,
        *,
        map_indexes: int | Iterable[int] | None = None,
        default: Any = None,
        run_id: str | None = None,
    ) -> Any:
        """Returns one value for one task, and a list for several tasks or for all instances of a mapped one."""
        tasks, indexes = as_list(task_ids), as_list(map_indexes)
        several = is_container(task_ids) or is_container(map_indexes)
        if (is_container(task_ids) and not tasks) or (is_container(map_indexes) and not indexes):
            return []
        rows = server.call(
            "xcoms",
            dag_id=dag_id or self.dag_id,
            run_id=run_id or self.run_id,
            task_ids=tasks,
            map_indexes=indexes,
            key=key or "",
            alone=not several,
            before=(self.logical_date or self.dag_run.run_after).isoformat() if include_prior_dates else None,
        )
        if not rows:
            return [] if several else default
        alone = not several and (indexes or rows[0]["map_index"] < 0)
        used = rows[:1] if alone else rows
        shellguard.other_runs.update((dag_id or self.dag_id, row.get("run_id", "")) for row in used)
        if alone:
            return serde.deserialize(rows[0]["value"])
        task_order = {task_id: place for place, task_id in enumerate(tasks)}
        index_order = {index: place for place, index in enumerate(indexes)}
        rows.sort(
            key=lambda row: (task_order.get(row["task_id"], 0), index_order.get(row["map_index"], row["map_index"]))
        )
        return [serde.deserialize(row["value"]) for row in rows]


RuntimeTaskInstance = RuntimeTaskInstanceProtocol = TaskInstance


class _Lookup:
    """var.value, var.json and conn."""

    def __init__(self, fetch: Callable[[str], Any]) -> None:
        self.__fetch = fetch

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        return self.__fetch(key)

    def get(self, key: str, default: Any = NOTSET) -> Any:
        try:
            return self.__fetch(key)
        except (KeyError, AirflowNotFoundException):
            if default is NOTSET:
                raise
            return default


def _dates(run: DagRun, request: Mapping[str, Any]) -> dict[str, Any]:
    logical = run.logical_date
    if logical is None:
        return {"prev_start_date_success": None, "prev_end_date_success": None}
    values = {name: show(logical) for name, show in DATE_FILTERS.items()}
    manual = run.external_trigger or run.run_type == DagRunType.MANUAL
    neighbours = {
        "yesterday": logical - dt.timedelta(days=1),
        "tomorrow": logical + dt.timedelta(days=1),
        "prev": logical if manual else parse_moment(request.get("prev_tick")),
        "next": logical if manual else parse_moment(request.get("next_tick")),
    }
    for name, moment in neighbours.items():
        values[f"{name}_ds"] = DATE_FILTERS["ds"](moment)
        values[f"{name}_ds_nodash"] = DATE_FILTERS["ds_nodash"](moment)
    success = run._previous("success")
    for name in ("data_interval_start", "data_interval_end", "start_date", "end_date", "execution_date"):
        values[f"prev_{name}_success"] = getattr(success, name, None)
    return {
        **values,
        "logical_date": logical,
        "execution_date": logical,
        "data_interval_start": run.data_interval_start,
        "data_interval_end": run.data_interval_end,
        "prev_execution_date": neighbours["prev"],
        "next_execution_date": neighbours["next"],
    }


class _TriggeringEvents(UserDict[Any, Any]):
    """The events that started a run, by dataset. As in Airflow, they are read only if the task looks at them."""

    def __init__(self, run: DagRun) -> None:
        self._run = run

    @functools.cached_property
    def data(self) -> ByDataset:  # type: ignore[override]
        run, events = self._run, ByDataset(list)
        if run.run_type == DagRunType.DATASET_TRIGGERED:
            for fields in server.call("dataset_events", dag_id=run.dag_id, run_id=run.run_id) or []:
                events[fields["uri"]].append(_event(fields))
        return events

    def __getitem__(self, key: Any) -> Any:
        return self.data[key]

    def copy(self) -> Any:
        return dict(self.data)

    __copy__ = copy


def _event(fields: Mapping[str, Any]) -> SimpleNamespace:
    asset = Asset(fields["uri"])
    unsourced = dict.fromkeys(("source_dag_id", "source_run_id", "source_task_id"))  # as one from the API is
    parsed = {"timestamp": parse_moment(fields["timestamp"]), "dataset": asset, "asset": asset}
    return SimpleNamespace(**{**unsourced, **fields, **parsed})


class _PastEvents(Sequence[Any]):
    """The events of one inlet, oldest first. Taking the latest few does not read the others."""

    def __init__(self, inlet: dict[str, str]) -> None:
        self._inlet = inlet

    def _read(self, **query: Any) -> list[SimpleNamespace]:
        return [_event(fields) for fields in server.call("asset_events", assets={**self._inlet, **query}) or ()]

    @functools.cached_property
    def _all(self) -> list[SimpleNamespace]:
        return self._read()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int) and index < 0 and "_all" not in vars(self):
            return self._read(descending=True, limit=-index)[-index - 1]
        return self._all[index]

    def __bool__(self) -> bool:
        return bool(self._read(limit=1))

    def __len__(self) -> int:
        return len(self._all)


class InletEvents:
    """Gives the past events of an inlet, which is named by its object, its URI, its name or its position."""

    def __init__(self, inlets: list[Any]) -> None:
        self._inlets = inlets

    def __iter__(self) -> Iterator[Any]:
        return iter(self._inlets)

    def __len__(self) -> int:
        return len(self._inlets)

    def __getitem__(self, key: Any) -> _PastEvents:
        inlet = datasets.identify(self._inlets[key] if isinstance(key, int) else datasets.find(key, self._inlets))
        if not inlet:
            raise KeyError(f"{key!r} is not among the task's inlets")
        return _PastEvents(inlet)


def merged_params(ti: TaskInstance) -> dict[str, Any]:
    return copy.deepcopy({**ti.task.dag.params.dump(), **ti.task.params.dump(), **ti.dag_run.conf})


def start(task: BaseOperator, request: Mapping[str, Any], state: str = "running") -> dict[str, Any]:
    """Builds the context, and makes it the current one."""
    run = DagRun(request["assignment"]["run"], task.dag)
    ti = TaskInstance(task, run, request["assignment"], state)
    dates, events = _dates(run, request), _TriggeringEvents(run)
    current.clear()
    current.update(
        dates,
        conf=conf,
        conn=_Lookup(Connection.get),
        dag=task.dag,
        dag_run=run,
        expanded_ti_count=request["assignment"].get("expanded_count"),
        inlet_events=InletEvents(as_list(task.inlets)),
        inlets=task.inlets,
        macros=macros,
        map_index_template=task.map_index_template,
        outlet_events=ByDataset(OutletEvent, as_list(task.outlets)),
        outlets=task.outlets,
        params=merged_params(ti),
        run_id=run.run_id,
        task=task,
        task_instance=ti,
        task_instance_key_str=f"{run.dag_id}__{task.task_id}__{dates.get('ds_nodash', run.run_id)}",
        task_reschedule_count=request["assignment"].get("round", 1) - 1,
        test_mode=False,
        ti=ti,
        triggering_asset_events=events,
        triggering_dataset_events=events,
        var={"value": _Lookup(Variable.get), "json": _Lookup(lambda key: Variable.get(key, deserialize_json=True))},
    )
    return current


_VARIABLES = ("dag_id", "task_id", "execution_date", "logical_date", "try_number", "dag_run_id", "dag_owner")
AIRFLOW_VAR_NAME_FORMAT_MAPPING = {
    f"AIRFLOW_CONTEXT_{name.upper()}": {
        "default": f"airflow.ctx.{name}",
        "env_var_format": f"AIRFLOW_CTX_{name.upper()}",
    }
    for name in _VARIABLES
}


def context_to_airflow_vars(context: Mapping[str, Any], in_env_var_format: bool = False) -> dict[str, str]:
    if (ti := context.get("ti")) is None:
        return {}
    date = ti.logical_date and ti.logical_date.isoformat()
    values = (ti.dag_id, ti.task_id, date, date, ti.try_number, ti.run_id, ti.task.owner)
    form = "env_var_format" if in_env_var_format else "default"
    names = AIRFLOW_VAR_NAME_FORMAT_MAPPING.values()
    return {name[form]: str(value) for name, value in zip(names, values, strict=True) if value is not None}


class ParsingContext(NamedTuple):
    dag_id: str | None = None
    task_id: str | None = None


parsing = ParsingContext()


def get_parsing_context() -> ParsingContext:
    """Tells a file that makes many DAGs which one this process needs. Both ids are None during an upload."""
    return parsing
