"""What Airflow's DAG and operators answer from its database."""

from __future__ import annotations

import datetime as dt
from typing import Any

from . import queries, timezone
from .dagmodel import DagModel, get_last_dagrun
from .dagrun import DagRun
from .taskinstance import TaskInstance
from .unsupported import refuse_methods


def _instances_between(
    dag_id: str, start: dt.datetime | None, end: dt.datetime | None, state: Any = None, **query: Any
) -> list[TaskInstance]:
    query |= {"from": queries.as_text(start), "to": queries.as_text(end)}
    found = TaskInstance._baram_select(dag_id, None, state, **query)
    return sorted(found, key=lambda ti: ti.execution_date or ti.dag_run.run_after)


class DagHistory:
    """The part of DAG that looks up its runs."""

    dag_id: str
    max_active_tasks: Any

    @staticmethod
    def fetch_dagrun(
        dag_id: str, execution_date: dt.datetime | None = None, run_id: str | None = None, session: Any = None
    ) -> DagRun | None:
        if not (execution_date or run_id):
            raise TypeError("You must provide either the execution_date or the run_id")
        return next(iter(DagRun.find(dag_id, run_id or None, execution_date)), None)

    def get_dagrun(
        self, execution_date: dt.datetime | None = None, run_id: str | None = None, session: Any = None
    ) -> DagRun | None:
        return self.fetch_dagrun(self.dag_id, execution_date, run_id)

    def get_last_dagrun(self, session: Any = None, include_externally_triggered: bool = False) -> DagRun | None:
        return get_last_dagrun(self.dag_id, session, include_externally_triggered)

    def has_dag_runs(self, session: Any = None, include_externally_triggered: bool = True) -> bool:
        return self.get_last_dagrun(session, include_externally_triggered) is not None

    def get_dagruns_between(self, start_date: dt.datetime, end_date: dt.datetime, session: Any = None) -> list[DagRun]:
        return DagRun.find(self.dag_id, execution_start_date=start_date, execution_end_date=end_date)

    def get_active_runs(self) -> list[dt.datetime]:
        return [run.execution_date for run in DagRun.find(self.dag_id, state="running")]

    def get_num_active_runs(
        self, external_trigger: bool | None = None, only_running: bool = True, session: Any = None
    ) -> int:
        states = ["running"] if only_running else ["running", "queued"]
        external_trigger = None if external_trigger is None else bool(external_trigger)
        return queries.count_runs(dag_id=self.dag_id, states=states, external_trigger=external_trigger)

    def get_latest_execution_date(self, session: Any = None) -> Any:
        run = self.get_last_dagrun(include_externally_triggered=True)
        return run and (run.execution_date or run.run_after)

    @property
    def latest_execution_date(self) -> Any:
        return self.get_latest_execution_date()

    def get_is_paused(self, session: Any = None) -> bool | None:
        return getattr(DagModel.get_dagmodel(self.dag_id), "is_paused", None)

    @property
    def is_paused(self) -> bool | None:
        return self.get_is_paused()

    def get_is_active(self, session: Any = None) -> bool | None:
        return getattr(DagModel.get_dagmodel(self.dag_id), "is_active", None)

    def get_concurrency_reached(self, session: Any = None) -> bool:
        return bool(self.get_num_task_instances(self.dag_id, states=["running"]) >= self.max_active_tasks)

    @property
    def concurrency_reached(self) -> bool:
        return self.get_concurrency_reached()

    def get_task_instances(
        self,
        start_date: dt.datetime | None = None,
        end_date: dt.datetime | None = None,
        state: Any = None,
        session: Any = None,
    ) -> list[TaskInstance]:
        """Without dates, it gives those of the last 30 days."""
        start = start_date or timezone.days_ago(30)
        return _instances_between(self.dag_id, start, end_date or timezone.utcnow(), state)

    def get_task_instances_before(self, base_date: dt.datetime, num: int, *, session: Any = None) -> list[TaskInstance]:
        runs = DagRun._baram_select(dag_id=self.dag_id, to=queries.as_text(base_date), descending=True, limit=num)
        start = (runs[-1].execution_date or runs[-1].run_after) if runs else base_date
        return self.get_task_instances(start, base_date)

    @staticmethod
    def get_num_task_instances(
        dag_id: str, run_id: str | None = None, task_ids: Any = None, states: Any = None, session: Any = None
    ) -> int:
        return queries.count_instances(
            dag_id=dag_id,
            run_ids=[run_id] if run_id else None,
            task_ids=queries.each(task_ids),
            states=queries.states(states),
        )


class OperatorHistory:
    """The part of BaseOperator that looks up its instances."""

    def get_task_instances(
        self: Any, start_date: dt.datetime | None = None, end_date: dt.datetime | None = None, session: Any = None
    ) -> list[TaskInstance]:
        return _instances_between(self.dag_id, start_date, end_date, task_ids=[self.task_id])


refuse_methods(DagHistory, "DAG")
refuse_methods(OperatorHistory, "BaseOperator")
