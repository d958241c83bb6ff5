"""Takes a run through its tasks, one at a time and each after all of its parents."""

from __future__ import annotations

import datetime as dt
import graphlib
import math
import re
from typing import Any

from .. import timezone
from ..baseoperator import BaseOperator
from ..dag import DAG
from ..exceptions import UnsupportedError
from ..params import ParamsDict
from ..runtime import callbacks
from ..states import XCOM_RETURN_KEY, TriggerRule
from ..xcomarg import Expansion, XComArg, producers
from . import triggering
from .attempts import Attempt, borrowed_process, job_of, now, sleep_until
from .memory import Memory, Row


class Run:
    def __init__(self, memory: Memory, dag: DAG, row: Row) -> None:
        self.memory = memory
        self.dag = dag
        self.row = row

    @classmethod
    def create(cls, memory: Memory, dag: DAG, date: dt.datetime, interval: Any, **fields: Any) -> Run:
        """Stores a run and its instances, in place of any other of the DAG at that date."""
        params = ParamsDict(dag.params)
        params.update(fields["conf"])
        params.validate()
        date = timezone.coerce_datetime(date)
        text = timezone.convert_to_utc(date).isoformat()
        for other in memory.call("runs", {"runs": {"dag_id": dag.dag_id, "logical_dates": [text]}}):
            memory.delete_run(other)
        start, end = interval or dag.timetable.infer_manual_data_interval(run_after=date)
        row = {
            "id": max((run["id"] for run in memory.runs), default=0) + 1,
            "dag_id": dag.dag_id,
            "logical_date": text,
            "run_after": text,
            "data_interval_start": start.isoformat(),
            "data_interval_end": end.isoformat(),
            "end_date": None,
            **fields,
        }
        memory.runs.append(row)
        run = cls(memory, dag, row)
        for task in dag.tasks:
            task.set_xcomargs_dependencies()  # A field may have been assigned since the task was made.
        for task in dag.tasks:
            starts_later = task.start_date and task.start_date > date
            if not (starts_later or (task.end_date and task.end_date < date)):
                run.add_instance(task, -1)
                run._expand(task)
        return run

    def add_instance(self, task: BaseOperator, index: int) -> Row:
        instance = {
            **{name: self.row[name] for name in ("dag_id", "run_id", "logical_date")},
            **{name: getattr(task, name) for name in ("task_id", "pool", "pool_slots", "queue")},
            "run_pk": self.row["id"],
            "map_index": index,
            "state": "none",
            "try_number": 0,
            "max_tries": task.retries,
            "operator": task.task_type,
            "priority_weight": task.priority_weight_total,
        }
        self.memory.instances.append(instance)
        return instance

    def instances(self, task_id: str) -> list[Row]:
        return [row for row in self.memory.instances if row["run_pk"] == self.row["id"] and row["task_id"] == task_id]

    def to_end(self, mark_success_pattern: str | re.Pattern[str] | None) -> None:
        order = graphlib.TopologicalSorter({task.task_id: sorted(task.upstream_task_ids) for task in self.dag.tasks})
        for task in map(self.dag.get_task, order.static_order()):
            is_marked = bool(mark_success_pattern and re.fullmatch(mark_success_pattern, task.task_id))
            self._settle(task, is_marked)
        self._finish()

    def _settle(self, task: BaseOperator, is_marked: bool) -> None:
        first = next(iter(self.instances(task.task_id)), None)
        if first and first["map_index"] < 0 and first["state"] == "none" and task.get_needs_expansion():
            # The tasks of a mapped group are expanded before their rules are looked at, one instance at a time.
            state = self._without_items(task) or (self._verdict(task, -1) if task._baram_expansion else None)
            if state or not self._expand(task):
                first["state"] = state or ("skipped" if self._count(task) == 0 else "upstream_failed")
        for instance in self.instances(task.task_id):
            if instance["state"] != "none":
                continue
            if state := self._verdict(task, instance["map_index"]) or ("success" if is_marked else None):
                instance.update(state=state, start_date=now(), end_date=now(), duration=0)
            else:
                self._try_until_done(task, instance)

    def _try_until_done(self, task: BaseOperator, instance: Row) -> None:
        self._refuse_to_wait_for_the_past(task)
        while (attempt := self.attempt(task, instance)).instance["state"] == "up_for_retry":
            sleep_until(attempt.context["ti"].next_retry_datetime())
        if instance["state"] == "failed" and self.dag.fail_stop:
            self._skip({other.task_id for other in self.dag.tasks if not other.is_teardown})

    def attempt(self, task: BaseOperator, instance: Row) -> Attempt:
        if instance["map_index"] >= 0:
            instance["expanded_count"] = len(self.instances(task.task_id))
        attempt = Attempt(self.memory, task, self.row, instance)
        attempt.make()
        if instance["state"] == "success":
            self._skip(attempt.skipped, instance["map_index"])
        return attempt

    def _skip(self, task_ids: set[str], index: int = -1) -> None:
        """As in Airflow, an instance of a mapped task skips only the instances with its own index."""
        for task in map(self.dag.get_task, task_ids):
            if index >= 0:
                self._expand(task)
            for instance in self.instances(task.task_id):
                if instance["state"] == "none" and index in (-1, instance["map_index"]):
                    instance["state"] = "skipped"

    def _refuse_to_wait_for_the_past(self, task: BaseOperator) -> None:
        if not task.depends_on_past:
            return
        query = {"dag_id": self.dag.dag_id, "before": self.row["logical_date"], "state": ""}
        previous = self.memory.call("previous_run", query)
        earlier = Run(self.memory, self.dag, previous).instances(task.task_id) if previous else []
        if any(instance["state"] not in ("success", "skipped") for instance in earlier):
            raise UnsupportedError(
                f"with depends_on_past, {task.task_id} would wait for ever for an earlier test's run"
            )

    def _states(self, parents: list[BaseOperator], task: BaseOperator, index: int) -> list[str]:
        group = task._baram_mapped_group
        return [
            instance["state"]
            for parent in parents
            for instance in self.instances(parent.task_id)
            if not (group and group is parent._baram_mapped_group and index >= 0)
            or instance["map_index"] in (index, -1)
        ]

    def is_ready(self, task: BaseOperator, index: int) -> bool:
        has_ended = {"success", "skipped", "failed", "upstream_failed"}.issuperset
        return has_ended(self._states(task.upstream_list, task, index)) and not self._verdict(task, index)

    def _verdict(self, task: BaseOperator, index: int) -> str | None:
        if task.trigger_rule == TriggerRule.ALWAYS:
            return None
        parents = task.upstream_list
        farther_setups = [setup for setup in task.get_upstreams_only_setups() if setup not in parents]
        if not task.is_teardown and (
            state := triggering.after_all_succeeded(self._states(farther_setups, task, index))
        ):
            return state
        setups = [parent for parent in parents if parent.is_setup]
        return triggering.verdict(task.trigger_rule, *(self._states(tasks, task, index) for tasks in (parents, setups)))

    @staticmethod
    def _expansion(task: BaseOperator) -> Expansion | None:
        return (task._baram_mapped_group or task)._baram_expansion

    def _without_items(self, task: BaseOperator) -> str | None:
        """Returns the state of a mapped task if a task that should have given its items has not succeeded."""
        expansion = self._expansion(task)
        sources = producers(expansion.arguments if expansion else None)
        instances = [instance for source in sources for instance in self.instances(source.task_id)]
        return triggering.after_all_succeeded([row["state"] for row in instances if row["map_index"] < 0])

    def _count(self, task: BaseOperator) -> int | None:
        expansion = self._expansion(task)
        if expansion is None:
            return None
        values = expansion.arguments.values()
        lengths = [self._length(value.source()) if isinstance(value, XComArg) else len(value) for value in values]
        known = [length for length in lengths if length is not None]
        return math.prod(known) if known == lengths else None

    def _length(self, source: Row) -> int | None:
        if "xcom" not in source:
            lengths = [self._length(part) for part in source.get("concat") or source["zip"]]
            known = [length for length in lengths if length is not None]
            combine: Any = sum if "concat" in source else max if source["longest"] else min
            return combine(known) if known == lengths else None
        instances = self.instances(source["xcom"])
        if not instances or any(instance["state"] == "none" for instance in instances):
            return None
        if not self.dag.get_task(source["xcom"]).get_needs_expansion():
            return instances[0].get("length")
        query = {"dag_id": self.dag.dag_id, "run_id": self.row["run_id"], "task_ids": [source["xcom"]]}
        return len(self.memory.call("xcoms", {**query, "key": XCOM_RETURN_KEY}))

    def _expand(self, task: BaseOperator) -> bool:
        """Gives a mapped task its instances, if their number is known and is not zero."""
        count, instances = self._count(task), self.instances(task.task_id)
        if count and instances and instances[0]["map_index"] < 0 and instances[0]["state"] == "none":
            instances[0]["map_index"] = 0
            for index in range(1, count):
                self.add_instance(task, index)
        return bool(count)

    def _finish(self) -> None:
        def counts(task: BaseOperator) -> bool:
            return not task.is_teardown or task.on_failure_fail_dagrun

        last = [task for task in self.dag.tasks if counts(task) and not any(map(counts, task.downstream_list))]
        states = {instance["state"] for task in last or self.dag.leaves for instance in self.instances(task.task_id)}
        has_failed = bool(states & {"failed", "upstream_failed"})
        self.row.update(state="failed" if has_failed else "success", end_date=now())
        attribute = "on_failure_callback" if has_failed else "on_success_callback"
        if getattr(self.dag, attribute):
            details = {"attribute": attribute, "reason": "task_failure" if has_failed else "success"}
            with borrowed_process():
                callbacks.run_on_server(self.dag, None, {**job_of(self.dag, self.row), **details})
