"""TaskInstance: the one that is running, and those that it looks up."""

from __future__ import annotations

import datetime as dt
import getpass
import hashlib
import logging
import math
import os
import socket
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple
from urllib.parse import quote, urlencode

import pendulum

from . import pulls, queries, server, shellguard, timezone, xcoms
from .active import current
from .configuration import conf
from .exceptions import AirflowException, DagRunNotFound
from .records import Record, classes, stored_time
from .states import XCOM_RETURN_KEY

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dagrun import DagRun

# The columns that tell of Airflow's scheduler, executor and triggerer.
_UNUSED = """
    queued_by_job_id external_executor_id trigger trigger_id trigger_timeout triggerer_job next_method next_kwargs"""
_EMPTY = dict.fromkeys(_UNUSED.split())
_COLUMNS = f"""{_UNUSED}
    dag_id task_id run_id map_index state try_number max_tries start_date end_date duration queued_dttm updated_at
    hostname unixname pid job_id pool pool_slots queue priority_weight operator custom_operator_name executor
    executor_config run_as_user rendered_map_index note dag_run dag_model"""
_LONGEST_RETRY_DELAY = 24 * 60 * 60


class TaskInstanceKey(NamedTuple):
    dag_id: str
    task_id: str
    run_id: str
    try_number: int = 1
    map_index: int = -1

    @property
    def primary(self) -> tuple[str, str, str, int]:
        return self.dag_id, self.task_id, self.run_id, self.map_index

    @property
    def key(self) -> TaskInstanceKey:
        return self

    @property
    def reduced(self) -> TaskInstanceKey:
        return self.with_try_number(max(1, self.try_number - 1))

    def with_try_number(self, try_number: int) -> TaskInstanceKey:
        return self._replace(try_number=try_number)

    @classmethod
    def from_dict(cls, dictionary: Mapping[str, Any]) -> TaskInstanceKey:
        return cls(**dictionary)


def _from_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the attributes that a protocol.Instance gives."""
    return {
        **{name: row.get(name) for name in ("duration", "operator", "pool", "queue", "pid", "rendered_map_index")},
        **{name: row.get(name, 0) for name in ("try_number", "max_tries", "pool_slots", "priority_weight")},
        **{name: row.get(name, "") for name in ("hostname", "unixname")},
        **{name: stored_time(row.get(name)) for name in ("start_date", "end_date", "updated_at")},
        "id": row.get("attempt_id") or None,
        "state": None if row["state"] in ("", "none") else row["state"],
        "queued_dttm": stored_time(row.get("queued_at")),
        "_baram_row": row,
    }


def _run_at(dag_id: str, date: dt.datetime) -> Any:
    """Finds a run by its date. A unit test has no server to ask, and gets a manual run in memory."""
    model = classes["DagRun"]
    if server.channel is None:
        run_id = model.generate_run_id("manual", date)
        return model(dag_id, run_id, execution_date=date, external_trigger=True, state="running", run_type="manual")
    runs = model.find(dag_id, execution_date=date)
    if not runs:
        raise DagRunNotFound(f"DagRun for {dag_id!r} with date {date} not found")
    return runs[0]


class TaskInstance(Record, columns=_COLUMNS):
    # None for an instance of another DAG.
    task: Any = None
    # The protocol.Assignment, of the instance that is running.
    assignment: Mapping[str, Any] = {}
    test_mode = False
    raw = False
    is_trigger_log_context = False
    _baram_make_context: ClassVar[Callable[[TaskInstance], dict[str, Any]]]

    def __init__(
        self,
        task: BaseOperator,
        execution_date: dt.datetime | None = None,
        run_id: str | None = None,
        state: str | None = None,
        map_index: int = -1,
    ) -> None:
        """Makes an instance that is only in memory. current_state() and refresh_from_db() look up the stored one."""
        vars(self).update(_EMPTY, **_from_row({"state": state or "", "max_tries": task.retries}))
        self.state: str | None = state
        self.dag_id = task.dag_id
        self.task_id = task.task_id
        self.map_index = map_index
        self.unixname = self._load_unixname()
        self.refresh_from_task(task)
        self.run_id: Any = run_id
        if run_id is None and execution_date is not None:
            date = timezone.coerce_datetime(execution_date, task.dag.timezone if task.has_dag() else None)
            self.dag_run: DagRun = _run_at(self.dag_id, date)
            self.run_id = self.dag_run.run_id

    @classmethod
    def _baram_running(cls, task: BaseOperator, run: DagRun, assignment: Mapping[str, Any], state: str) -> TaskInstance:
        """Returns the instance of an assignment. It asks the server only for what few tasks read."""
        ti: TaskInstance = cls._baram_of(
            **_EMPTY,
            _baram_fixed=frozenset({"note"}),
            assignment=assignment,
            dag_run=run,
            dag_id=run.dag_id,
            run_id=run.run_id,
            task_id=task.task_id,
            id=assignment.get("attempt_id"),
            map_index=assignment.get("map_index", -1),
            try_number=assignment.get("try_number", 1),
            max_tries=assignment.get("max_tries", task.retries),
            state=None if state in ("", "none") else str(state),
            start_date=stored_time(assignment.get("start_date")),
            end_date=None,
            duration=None,
            task=task,
            operator=task.task_type,
            pool=task.pool,
            pool_slots=task.pool_slots,
            queue=task.queue,
            raw=True,
        )
        if state == "running":
            vars(ti).update(hostname=socket.gethostname(), pid=os.getpid())
        return ti

    @classmethod
    def _baram_deferred(cls, row: Mapping[str, Any]) -> TaskInstance:
        """Returns the instance that a trigger is for."""
        names = {name: row[name] for name in ("dag_id", "task_id", "run_id", "map_index")}
        ti: TaskInstance = cls._baram_of(**_EMPTY, **_from_row({**row, "state": "deferred"}), **names)
        return ti

    @classmethod
    def _baram_select(
        cls, dag_id: str, run: DagRun | None = None, state: Any = None, **query: Any
    ) -> list[TaskInstance]:
        """Looks instances up. As in Airflow, a task's callbacks still find it running: its end is not stored yet."""
        own, states = current.instance, queries.states(state)
        dag = run.dag if run else None
        if own and own.dag_id == dag_id:
            dag = dag or own.dag_run.dag
        found = []
        for row in queries.instances(dag_id, states=states, **query):
            ti = own
            if (
                not own
                or own.state != "running"
                or own.key.primary != (dag_id, row["task_id"], row["run_id"], row["map_index"])
            ):
                ti = cls._baram_of(
                    **_EMPTY,
                    **_from_row(row),
                    **{name: row[name] for name in ("task_id", "run_id", "map_index")},
                    **({"dag_run": run} if run else {}),
                    dag_id=dag_id,
                    task=dag.task_dict.get(row["task_id"]) if dag else None,
                )
            if not states or str(ti.state or "none") in states:
                found.append(ti)
        return found

    @classmethod
    def get_task_instance(
        cls, dag_id: str, run_id: str, task_id: str, map_index: int, lock_for_update: bool = False, session: Any = None
    ) -> TaskInstance | None:
        return next(iter(cls._baram_select(dag_id, run_ids=[run_id], task_ids=[task_id], map_index=map_index)), None)

    @staticmethod
    def get_task_states(
        dag_id: str,
        map_index: int | None = None,
        task_ids: list[str] | None = None,
        task_group_id: str | None = None,
        logical_dates: list[dt.datetime] | None = None,
        run_ids: list[str] | None = None,
    ) -> dict[str, dict[str, str | None]]:
        """Is Airflow 3's. A provider's trigger that is stopped asks it whether to cancel its job."""
        if task_ids and task_group_id:
            raise AirflowException("get_task_states takes task_ids or a task_group_id in Baram, and not both")
        dates = [queries.as_text(date) for date in logical_dates or ()]
        filters = {"task_ids": task_ids, "group_id": task_group_id, "logical_dates": dates, "run_ids": run_ids}
        filters = {name: value for name, value in filters.items() if value}
        states: dict[str, dict[str, str | None]] = {}
        for row in queries.instances(dag_id, map_index=map_index, **filters):
            of_run, state = states.setdefault(row["run_id"], {}), _from_row(row)["state"]
            if row["map_index"] >= 0:
                of_run[f"{row['task_id']}_{row['map_index']}"] = state
            if row["map_index"] < 0 or map_index is not None:  # Some triggers look for a mapped task by its plain id.
                of_run[row["task_id"]] = state
        return states

    def __repr__(self) -> str:
        index = f"map_index={self.map_index} " if self.is_mapped else ""
        return f"<TaskInstance: {self.dag_id}.{self.task_id} {self.run_id} {index}[{self.state}]>"

    def __hash__(self) -> int:
        return hash((self.task_id, self.dag_id, self.run_id, self.map_index))

    def _load__baram_row(self) -> Mapping[str, Any]:
        rows = queries.instances(self.dag_id, run_ids=[self.run_id], task_ids=[self.task_id], map_index=self.map_index)
        return next(rows, {})

    def _load_dag_run(self) -> Any:
        run = classes["DagRun"]._baram_first(dag_id=self.dag_id, run_ids=[self.run_id])
        if run is None:
            raise DagRunNotFound(f"DagRun for {self.dag_id!r} with the id {self.run_id!r} not found")
        return run

    def _load_dag_model(self) -> Any:
        return classes["DagModel"].get_dagmodel(self.dag_id)

    def _load_queued_dttm(self) -> Any:
        return stored_time(self._baram_row.get("queued_at")) or self.start_date

    def _load_updated_at(self) -> Any:
        return stored_time(self._baram_row.get("updated_at")) or self.start_date

    def _load_priority_weight(self) -> Any:
        return self._baram_row.get("priority_weight", 0)

    def _load_rendered_map_index(self) -> Any:
        return self._baram_row.get("rendered_map_index")

    def _load_hostname(self) -> Any:
        return self._baram_row.get("hostname", "")

    def _load_pid(self) -> Any:
        return self._baram_row.get("pid")

    def _load_note(self) -> str | None:
        return shellguard.note_remark(self._baram_row.get("note"))

    def _load_unixname(self) -> str:
        try:
            return getpass.getuser()
        except (KeyError, OSError):  # A container's user may have no name.
            return str(os.getuid())

    def _load_job_id(self) -> int | str | None:
        """Returns a number that tells this try from others. In Airflow a running task has it as text."""
        if not self.id:
            return None
        number = int.from_bytes(hashlib.sha256(self.id.encode()).digest()[:6], "big")
        return str(number) if self.raw else number

    def _load_custom_operator_name(self) -> Any:
        return getattr(self.task, "custom_operator_name", None)

    def _load_executor(self) -> Any:
        return getattr(self.task, "executor", None)

    def _load_executor_config(self) -> Any:
        return getattr(self.task, "executor_config", None) or {}

    def _load_run_as_user(self) -> Any:
        return getattr(self.task, "run_as_user", None)

    @property
    def execution_date(self) -> Any:
        if "dag_run" not in vars(self) and "logical_date" in self._baram_row:
            return stored_time(self._baram_row["logical_date"])
        return self.dag_run.execution_date

    logical_date = execution_date

    @property
    def log(self) -> logging.Logger:
        return logging.getLogger("airflow.task")

    @property
    def key(self) -> TaskInstanceKey:
        return TaskInstanceKey(self.dag_id, self.task_id, self.run_id, self.try_number, self.map_index)

    @property
    def is_mapped(self) -> bool:
        return self.map_index >= 0

    @property
    def task_display_name(self) -> str:
        return getattr(self.task, "task_display_name", None) or self.task_id

    @property
    def operator_name(self) -> Any:
        return self.custom_operator_name or self.operator

    @property
    def prev_attempted_tries(self) -> Any:
        return self.try_number

    @property
    def next_try_number(self) -> Any:
        return self.try_number + 1

    @property
    def stats_tags(self) -> dict[str, str]:
        return {"dag_id": self.dag_id, "task_id": self.task_id}

    @property
    def mark_success_url(self) -> str:
        """Returns the address of the instance in the UI, where it can be marked."""
        index = {"map_index": self.map_index} if self.is_mapped else {}
        query = urlencode({"dag_run_id": self.run_id, "task_id": self.task_id, **index})
        return f"{conf.get('api', 'base_url')}/dags/{quote(self.dag_id)}/grid?{query}"

    @property
    def log_url(self) -> str:
        return f"{self.mark_success_url}&try_number={self.try_number}"

    def refresh_from_task(self, task: BaseOperator, pool_override: str | None = None) -> None:
        for name in ("custom_operator_name", "executor", "executor_config", "run_as_user"):
            vars(self).pop(name, None)
        vars(self).update(
            task=task,
            operator=task.task_type,
            pool=pool_override or task.pool,
            pool_slots=task.pool_slots,
            queue=task.queue,
            priority_weight=getattr(task, "priority_weight_total", task.priority_weight),
        )

    def _baram_stored(self) -> Any:
        if self is current.instance and self.state == "running":
            return self
        return self.get_task_instance(self.dag_id, self.run_id, self.task_id, self.map_index)

    def current_state(self, session: Any = None) -> str | None:
        stored = self._baram_stored()
        return getattr(stored, "state", None)

    def refresh_from_db(self, session: Any = None, lock_for_update: bool = False) -> None:
        stored = self._baram_stored()
        if stored is None:
            vars(self)["state"] = None
        elif stored is not self:
            vars(self).update({name: getattr(stored, name) for name in _from_row({"state": ""})})
            vars(self).pop("job_id", None)

    def get_dagrun(self, session: Any = None) -> DagRun:
        if self.task is not None and self.task.has_dag():
            self.dag_run.dag = self.task.dag
        return self.dag_run

    def get_previous_dagrun(self, state: str | None = None, session: Any = None) -> Any:
        run = self.get_dagrun()
        dag: Any = run.dag
        if state is None and dag and dag.catchup is True and dag.timetable.can_be_scheduled:
            return run.get_previous_scheduled_dagrun()
        return run.get_previous_dagrun(state)

    def get_previous_ti(self, state: str | None = None, session: Any = None) -> Any:
        """As in Airflow, the state is that of the run."""
        run = self.get_previous_dagrun(state)
        return run and run.get_task_instance(self.task_id)

    def get_previous_execution_date(self, state: str | None = None, session: Any = None) -> pendulum.DateTime | None:
        previous = self.get_previous_ti(state)
        return pendulum.instance(previous.execution_date) if previous else None

    def get_previous_start_date(self, state: str | None = None, session: Any = None) -> pendulum.DateTime | None:
        previous = self.get_previous_ti(state)
        return pendulum.instance(previous.start_date) if previous and previous.start_date else None

    @property
    def previous_ti(self) -> Any:
        return self.get_previous_ti()

    @property
    def previous_ti_success(self) -> Any:
        return self.get_previous_ti("success")

    @property
    def previous_start_date_success(self) -> pendulum.DateTime | None:
        return self.get_previous_start_date("success")

    def are_dependents_done(self, session: Any = None) -> bool:
        below = sorted(self.task.downstream_task_ids)
        query = {"dag_id": self.dag_id, "run_ids": [self.run_id], "task_ids": below, "states": ["skipped", "success"]}
        return not below or queries.count_instances(**query) == len(below)

    def get_num_running_task_instances(self, session: Any, same_dagrun: bool = False) -> int:
        run_ids = [self.run_id] if same_dagrun else None
        return queries.count_instances(dag_id=self.dag_id, run_ids=run_ids, task_ids=[self.task_id], states=["running"])

    def get_relevant_upstream_map_indexes(
        self, upstream: BaseOperator, ti_count: int | None, *, session: Any
    ) -> int | None:
        """Within one mapped group, an instance reads the one with its own index. Otherwise it reads them all."""
        group = upstream._baram_mapped_group
        return self.map_index if ti_count and group is not None and group is self.task._baram_mapped_group else None

    def set_duration(self) -> None:
        has_both = self.start_date and self.end_date
        self.duration = (self.end_date - self.start_date).total_seconds() if has_both else None

    def is_eligible_to_retry(self) -> bool:
        if self.state == "restarting":
            return True
        return bool((self.task is None or self.task.retries) and self.try_number <= self.max_tries)

    def next_retry_datetime(self) -> Any:
        task, delay = self.task, self.task.retry_delay
        if task.retry_exponential_backoff:
            least = max(1, math.ceil(delay.total_seconds() * 2 ** (self.try_number - 1)))
            seed = f"{self.dag_id}#{self.task_id}#{self.execution_date}#{self.try_number}"
            jitter = int(hashlib.sha1(seed.encode(), usedforsecurity=False).hexdigest(), 16) % least
            delay = dt.timedelta(seconds=min(least + jitter, _LONGEST_RETRY_DELAY))
            delay = min(delay, task.max_retry_delay or delay)
        return self.end_date + delay

    def ready_for_retry(self) -> bool:
        return bool(self.state == "up_for_retry" and self.next_retry_datetime() < timezone.utcnow())

    @property
    def is_premature(self) -> bool:
        return self.state == "up_for_retry" and not self.ready_for_retry()

    def get_template_context(self, session: Any = None, ignore_param_exceptions: bool = True) -> dict[str, Any]:
        return current if self is current.instance else TaskInstance._baram_make_context(self)

    def overwrite_params_with_dag_run_conf(self, params: dict[str, Any], dag_run: DagRun | None) -> None:
        params.update(dag_run.conf if dag_run else {})

    def render_templates(self, context: dict[str, Any] | None = None, jinja_env: Any = None) -> Any:
        task = self.task
        task.render_template_fields(context or self.get_template_context(), jinja_env)
        return task

    def xcom_push(self, key: str, value: Any, execution_date: dt.datetime | None = None, session: Any = None) -> None:
        if execution_date is not None and execution_date < self.execution_date:
            raise ValueError(f"execution_date can not be in the past: {execution_date} is before {self.execution_date}")
        xcoms.XCom.set(key, value, self.task_id, self.dag_id, run_id=self.run_id, map_index=self.map_index)

    def clear_xcom_data(self, session: Any = None) -> None:
        xcoms.XCom.clear(dag_id=self.dag_id, task_id=self.task_id, run_id=self.run_id, map_index=self.map_index)

    def xcom_pull(
        self,
        task_ids: str | Iterable[str] | None = None,
        dag_id: str | None = None,
        key: str | None = XCOM_RETURN_KEY,
        include_prior_dates: bool = False,
        session: Any = None,
        *,
        map_indexes: int | Iterable[int] | None = None,
        default: Any = None,
        run_id: str | None = None,
    ) -> Any:
        """Returns one value for one task, and a sequence for several tasks or for all instances of a mapped one."""
        query = {
            "dag_id": dag_id or self.dag_id,
            "run_id": run_id or self.run_id,
            "key": key or "",
            "before": queries.as_text(self.execution_date or self.dag_run.run_after) if include_prior_dates else None,
        }
        return pulls.pull(query, task_ids, map_indexes, default)
