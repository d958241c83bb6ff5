"""DagRun: the task's own run, and those that it looks up."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import queries, server, shellguard, timezone
from .active import current
from .events import DatasetEvent
from .exceptions import AirflowException
from .records import Record, classes, stored_time
from .states import NOTSET, DagRunType
from .taskinstance import TaskInstance

if TYPE_CHECKING:
    from .dag import DAG

# By Airflow 2's name for a type of run, the names that it is stored under.
_STORED_TYPES = {
    "manual": ["manual", "operator_triggered", "asset_materialization"],
    "dataset_triggered": ["dataset_triggered", "asset_triggered"],
    "scheduled": ["scheduled"],
    "backfill": ["backfill"],
}
_AIRFLOW2_TYPES = {stored: name for name, names in _STORED_TYPES.items() for stored in names}
_TIMES = ("data_interval_start", "data_interval_end", "start_date", "end_date", "run_after", "queued_at", "updated_at")
# The columns that tell of Airflow's scheduler.
_EMPTY = dict.fromkeys(("creating_job_id", "dag_hash", "last_scheduling_decision", "log_template_id"))
_COLUMNS = """
    id dag_id run_id run_type state conf note execution_date data_interval_start data_interval_end queued_at start_date
    end_date updated_at external_trigger clear_number creating_job_id dag_hash last_scheduling_decision log_template_id
    task_instances consumed_dataset_events dag_model"""


def _types_except(left_out: str) -> list[str]:
    return [stored for stored, name in _AIRFLOW2_TYPES.items() if name != left_out]


class _OfAnyRun(staticmethod):  # type: ignore[type-arg]
    """A static method whose first argument names a run. Called on a run, as before Airflow 2.8, it may be left out."""

    def __get__(self, run: Any, owner: Any = None) -> Callable[..., Any]:
        function = self.__func__

        def call(*args: Any, **kwargs: Any) -> Any:
            is_named = isinstance(args[0], DagRun | int) if args else kwargs.keys() & {"dag_run", "dag_run_id"}
            return function(*args, **kwargs) if is_named else function(run, *args, **kwargs)

        return function if run is None else call


class DagRun(Record, columns=_COLUMNS):
    dag: DAG | None = None

    def __init__(
        self,
        dag_id: Any = None,
        run_id: Any = None,
        queued_at: dt.datetime | None = NOTSET,
        execution_date: Any = None,
        start_date: Any = None,
        external_trigger: bool | None = None,
        conf: Any = None,
        state: str | None = None,
        run_type: str | None = None,
        dag_hash: str | None = None,
        creating_job_id: int | None = None,
        data_interval: tuple[dt.datetime, dt.datetime] | None = None,
    ) -> None:
        """Makes a run that is only in memory, as a unit test does."""
        vars(self).update(_EMPTY, id=None, note=None, end_date=None, updated_at=None, clear_number=0)
        self.dag_id = dag_id
        self.run_id = run_id
        self.execution_date = self.run_after = execution_date
        self.data_interval_start: Any = data_interval and data_interval[0]
        self.data_interval_end: Any = data_interval and data_interval[1]
        self.start_date = start_date
        self.external_trigger = external_trigger
        self.conf = conf or {}
        self.state = state
        self.run_type = run_type
        self.dag_hash = dag_hash
        self.creating_job_id = creating_job_id
        if queued_at is NOTSET:
            queued_at = timezone.utcnow() if state == "queued" else None
        self.queued_at = queued_at
        self.consumed_dataset_events: list[DatasetEvent] = []

    @classmethod
    def _baram_from(cls, fields: Mapping[str, Any], dag: DAG | None = None) -> DagRun:
        """Reads a protocol.Run."""
        run: DagRun = cls._baram_of(
            **_EMPTY,
            **{name: stored_time(fields.get(name)) for name in _TIMES},
            dag=dag,
            id=fields.get("id"),
            dag_id=fields["dag_id"],
            run_id=fields["run_id"],
            run_type=_AIRFLOW2_TYPES[fields["run_type"]],
            state=fields["state"],
            execution_date=stored_time(fields["logical_date"]),
            external_trigger=fields["external_trigger"],
            clear_number=fields.get("clear_number", 0),
            triggering_user_name=fields.get("triggering_user") or None,
            _baram_note=fields.get("note"),
            _baram_version=fields.get("version"),
        )
        if fields["conf"] is not None:
            vars(run)["conf"] = fields["conf"]
        return run

    @classmethod
    def _baram_select(cls, **listing: Any) -> list[DagRun]:
        ti = current.instance
        dag = ti and ti.dag_run.dag
        return [
            cls._baram_from(fields, dag if dag and dag.dag_id == fields["dag_id"] else None)
            for fields in queries.runs(**listing)
        ]

    @classmethod
    def _baram_first(cls, **listing: Any) -> DagRun | None:
        return next(iter(cls._baram_select(limit=1, **listing)), None)

    def __repr__(self) -> str:
        return (
            f"<DagRun {self.dag_id} @ {self.execution_date}: {self.run_id}, state:{self.state}, "
            f"queued_at: {self.queued_at}. externally triggered: {self.external_trigger}>"
        )

    def _load_conf(self) -> dict[str, Any]:
        return queries.trigger_of(self.dag_id, self.run_id)

    def _load_note(self) -> str | None:
        return shellguard.note_remark(self._baram_note)

    def _load_task_instances(self) -> list[TaskInstance]:
        return self.get_task_instances()

    def _load_dag_model(self) -> Any:
        return classes["DagModel"].get_dagmodel(self.dag_id)

    def _load_consumed_dataset_events(self) -> list[DatasetEvent]:
        if self.run_type != "dataset_triggered":
            return []
        if current.instance is None or self is not current.instance.dag_run:
            queries.trigger_of(self.dag_id, self.run_id)
        found = server.call("dataset_events", dag_id=self.dag_id, run_id=self.run_id)
        return [DatasetEvent._baram_from(fields) for fields in found or ()]

    @property
    def logical_date(self) -> Any:
        return self.execution_date

    @property
    def is_backfill(self) -> bool:
        return self.run_type == DagRunType.BACKFILL_JOB

    @property
    def stats_tags(self) -> dict[str, Any]:
        return {"dag_id": self.dag_id, "run_type": self.run_type}

    def get_state(self) -> str | None:
        return self.state

    def get_dag(self) -> DAG:
        if not self.dag:
            raise AirflowException(f"The DAG (.dag) for {self} needs to be set")
        return self.dag

    def refresh_from_db(self, session: Any = None) -> None:
        stored = self._baram_first(dag_id=self.dag_id, run_ids=[self.run_id])
        if stored is None:
            raise AirflowException(f"{self.dag_id} has no run {self.run_id}")
        vars(self).update(id=stored.id, state=stored.state, end_date=stored.end_date)

    @staticmethod
    def generate_run_id(run_type: str, execution_date: dt.datetime) -> str:
        return f"{DagRunType(run_type).value}__{execution_date.isoformat()}"

    @classmethod
    def find(
        cls,
        dag_id: str | list[str] | None = None,
        run_id: Iterable[str] | None = None,
        execution_date: dt.datetime | Iterable[dt.datetime] | None = None,
        state: str | None = None,
        external_trigger: bool | None = None,
        no_backfills: bool = False,
        run_type: str | None = None,
        session: Any = None,
        execution_start_date: dt.datetime | None = None,
        execution_end_date: dt.datetime | None = None,
    ) -> list[DagRun]:
        types = _types_except("backfill") if no_backfills else None
        if run_type:
            types = [name for name in _STORED_TYPES.get(run_type, ()) if types is None or name in types]
        dates = queries.each(execution_date)
        listing = {
            "run_ids": queries.each(run_id),
            "logical_dates": dates and [queries.as_text(date) for date in dates],
            "from": queries.as_text(execution_start_date),
            "to": queries.as_text(execution_end_date),
            "states": queries.states(state),
            "external_trigger": None if external_trigger is None else bool(external_trigger),
            "types": types,
        }
        dag_ids = queries.each(dag_id)
        if not dag_ids:
            return cls._baram_select(any_dag=True, **listing)
        found = [run for name in dict.fromkeys(dag_ids) for run in cls._baram_select(dag_id=name, **listing)]
        return sorted(found, key=lambda run: run.execution_date or run.run_after)

    @classmethod
    def find_duplicate(
        cls, dag_id: str, run_id: str, execution_date: dt.datetime, session: Any = None
    ) -> DagRun | None:
        found = cls.find(dag_id, run_id) or cls.find(dag_id, execution_date=execution_date)
        return found[0] if found else None

    @staticmethod
    def get_run(session: Any, dag_id: str, execution_date: dt.datetime) -> DagRun | None:
        return next(iter(DagRun.find(dag_id, execution_date=execution_date, external_trigger=False)), None)

    @classmethod
    def active_runs_of_dags(
        cls, dag_ids: Iterable[str] | None = None, only_running: bool = False, session: Any = None
    ) -> dict[str, int]:
        states = ["running"] if only_running else ["running", "queued"]
        if dag_ids is None:
            dag_ids = [run["dag_id"] for run in queries.runs(any_dag=True, states=states)]
        counts = {dag_id: queries.count_runs(dag_id=dag_id, states=states) for dag_id in dict.fromkeys(dag_ids)}
        return {dag_id: count for dag_id, count in counts.items() if count}

    def _baram_previous(self, **listing: Any) -> DagRun | None:
        if self.execution_date is None:
            return None
        before = queries.as_text(self.execution_date)
        return self._baram_first(dag_id=self.dag_id, before=before, descending=True, **listing)

    @_OfAnyRun
    def get_previous_dagrun(dag_run: DagRun, state: str | None = None, session: Any = None) -> DagRun | None:
        return dag_run._baram_previous(states=queries.states(state))

    @_OfAnyRun
    def get_previous_scheduled_dagrun(dag_run_id: Any, session: Any = None) -> Any:
        run = dag_run_id
        if not isinstance(run, DagRun):
            run = DagRun._baram_first(any_dag=True, id=dag_run_id) if dag_run_id else None
        if run is None:
            raise AirflowException(f"no run has the id {dag_run_id!r}")
        return run._baram_previous(types=_types_except("manual"))

    def get_task_instances(self, state: Any = None, session: Any = None) -> list[TaskInstance]:
        return TaskInstance._baram_select(self.dag_id, self, state, run_ids=[self.run_id])

    def get_task_instance(self, task_id: str, session: Any = None, *, map_index: int = -1) -> TaskInstance | None:
        query: dict[str, Any] = {"run_ids": [self.run_id], "task_ids": [task_id], "map_index": map_index}
        return next(iter(TaskInstance._baram_select(self.dag_id, self, **query)), None)

    @staticmethod
    def fetch_task_instances(
        dag_id: Any = None,
        run_id: str | None = None,
        task_ids: list[str] | None = None,
        state: Any = None,
        session: Any = None,
    ) -> list[TaskInstance]:
        return TaskInstance._baram_select(dag_id, None, state, run_ids=[run_id], task_ids=queries.each(task_ids))

    @staticmethod
    def fetch_task_instance(
        dag_id: str, dag_run_id: str, task_id: str, session: Any = None, map_index: int = -1
    ) -> TaskInstance | None:
        return TaskInstance.get_task_instance(dag_id, dag_run_id, task_id, map_index)
