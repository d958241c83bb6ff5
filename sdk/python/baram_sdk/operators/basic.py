"""Operators that do nothing but decide which tasks run."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from typing import Any

from .. import server, timezone
from ..baseoperator import BaseOperator, Context
from ..exceptions import AirflowException
from ..helpers import as_list
from ..states import WeekDay


class EmptyOperator(BaseOperator):
    inherits_from_empty_operator = True

    def execute(self, context: Context) -> None: ...


DummyOperator = EmptyOperator


class SmoothOperator(BaseOperator):
    def execute(self, context: Context) -> None:
        self.log.info("This operator does nothing")


class SkipMixin:
    """The tasks are skipped when this one succeeds."""

    def skip(self, *args: Any, tasks: Iterable[BaseOperator] = (), **_: Any) -> None:
        """Takes Airflow 2's (dag_run, execution_date, tasks) as well as Airflow 3's (ti, tasks)."""
        chosen = tasks or next((value for value in args if isinstance(value, Iterable)), ())
        server.call("skip", task_ids=[task.task_id for task in chosen])

    @staticmethod
    def skip_all_except(ti: Any, branch_task_ids: str | Iterable[str] | None) -> None:
        chosen = as_list(branch_task_ids)
        if not all(isinstance(task_id, str) for task_id in chosen):
            raise AirflowException(f"a branch must give a task id, a list of them or None, not {branch_task_ids!r}")
        server.call("follow", task_ids=chosen)


class BranchMixIn(SkipMixin):
    def do_branch(self, context: Context, branches_to_execute: Any) -> Any:
        self.skip_all_except(context["ti"], branches_to_execute)
        return branches_to_execute


class BaseBranchOperator(BaseOperator, BranchMixIn):
    def choose_branch(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no choose_branch method")

    def execute(self, context: Context) -> Any:
        return self.do_branch(context, self.choose_branch(context))


class LatestOnlyOperator(BaseBranchOperator):
    def choose_branch(self, context: Context) -> Any:
        if self._baram_go_knows_schedule():
            return server.call("latest_only")
        run, dag = context["dag_run"], context["dag"]
        following = dag.next_dagrun_info(dag.get_run_data_interval(run), restricted=False)
        if following and not run.external_trigger:
            start, end = following.data_interval
            if not start < timezone.utcnow() <= end:
                return []
        return sorted(self.downstream_task_ids)

    def _baram_go_knows_schedule(self) -> bool:
        timetable = getattr(self.dag.timetable, "timetable", self.dag.timetable)  # It may stand beside datasets.
        return server.channel is not None and type(timetable).__module__.startswith("baram_sdk.")

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        return ("latest_only", {}) if self._baram_go_knows_schedule() else "its DAG has a timetable class"


class _TimeBranch(BaseBranchOperator):
    def __init__(
        self,
        *,
        follow_task_ids_if_true: Any,
        follow_task_ids_if_false: Any,
        use_task_logical_date: bool = False,
        use_task_execution_date: bool = False,
        use_task_execution_day: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.follow_task_ids_if_true = follow_task_ids_if_true
        self.follow_task_ids_if_false = follow_task_ids_if_false
        self.use_task_logical_date = use_task_logical_date or use_task_execution_date or use_task_execution_day

    def _baram_now(self) -> dt.datetime:
        return dt.datetime.now(self.dag.timezone)

    def _baram_holds(self, moment: dt.datetime) -> bool:
        raise NotImplementedError

    def choose_branch(self, context: Context) -> Any:
        moment = context["logical_date"] if self.use_task_logical_date else self._baram_now()
        return self.follow_task_ids_if_true if self._baram_holds(moment) else self.follow_task_ids_if_false


class BranchDayOfWeekOperator(_TimeBranch):
    def __init__(self, *, week_day: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.week_day = week_day
        self._days = WeekDay.validate_week_day(week_day)

    def _baram_holds(self, moment: dt.datetime) -> bool:
        return moment.isoweekday() in self._days


class BranchDateTimeOperator(_TimeBranch):
    def __init__(self, *, target_lower: Any, target_upper: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if target_lower is None and target_upper is None:
            raise AirflowException("BranchDateTimeOperator needs target_lower or target_upper")
        self.target_lower = target_lower
        self.target_upper = target_upper

    def _baram_now(self) -> dt.datetime:
        return timezone.utcnow()  # As in Airflow, times of day are those of the date in UTC.

    def _baram_holds(self, moment: dt.datetime) -> bool:
        def bound(target: Any) -> Any:
            whole = dt.datetime.combine(moment.date(), target) if isinstance(target, dt.time) else target
            return timezone.coerce_datetime(whole, self.dag.timezone)

        lower, upper = bound(self.target_lower), bound(self.target_upper)
        has_time_of_day = isinstance(self.target_lower, dt.time) or isinstance(self.target_upper, dt.time)
        if lower and upper and has_time_of_day and upper < lower:
            upper += dt.timedelta(days=1)
        return bool((lower or moment) <= moment <= (upper or moment))
