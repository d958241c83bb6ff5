"""Runs one task instance in this process, and stores what it does."""

from __future__ import annotations

import contextlib
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .. import context as contexts
from .. import timezone
from ..active import current
from ..baseoperator import BaseOperator
from ..configuration import conf
from ..exceptions import AirflowException, ParamValidationError, XComForMappingNotPushed
from ..helpers import patch_environ
from ..params import Param
from ..runtime.tries import Try
from ..states import XCOM_RETURN_KEY
from .memory import Memory, Row

_IDENTITY = ("dag_id", "run_id", "task_id", "map_index")


def now() -> str:
    return timezone.utcnow().isoformat()


def sleep_until(moment: Any) -> None:
    time.sleep(max(0, (moment - timezone.utcnow()).total_seconds()))


def job_of(task_or_dag: Any, run: Row) -> dict[str, Any]:
    """Returns what a server would tell any task or callback of the run."""
    dag, date = getattr(task_or_dag, "dag", task_or_dag), timezone.parse(run["logical_date"])
    job = {"kind": "task", "base_url": conf.get("webserver", "base_url"), "assignment": {"run": run}}
    if not run["external_trigger"]:
        ticks = {"prev_tick": dag.previous_schedule(date), "next_tick": dag.following_schedule(date)}
        job |= {name: tick.isoformat() for name, tick in ticks.items() if tick}
    return job


@contextlib.contextmanager
def borrowed_process() -> Iterator[None]:
    """A task expects a process of its own, so what it sets there is put back for the test."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGALRM)}
    try:
        yield
    finally:
        current.clear()
        for number, handler in handlers.items():
            signal.signal(number, handler)


class Attempt:
    """One try, through all of its waits."""

    def __init__(self, memory: Memory, task: BaseOperator, run: Row, instance: Row) -> None:
        self.memory = memory
        self.task = task
        self.run = run
        self.instance = instance
        self.identity = {name: instance[name] for name in _IDENTITY}
        self.error: BaseException | None = None
        self.skipped: set[str] = set()
        self.context: dict[str, Any] = {}

    def make(self) -> None:
        instance = self.instance
        instance.update(state="running", try_number=instance["try_number"] + 1, start_date=now(), end_date=None)
        instance.setdefault(
            "first_start_date", instance["start_date"]
        )  # A rescheduled sensor's timeout counts from it.
        self.memory.delete_xcoms(**self.identity)
        earlier: Row = {"round": 1}
        while (outcome := self._round(earlier))["status"] == "waiting":
            sleep_until(timezone.parse(outcome["until"]))
            earlier = {"round": earlier["round"] + 1, "memo": outcome["memo"], "deadline": outcome.get("deadline")}
        state = self._store(outcome) if outcome["status"] == "success" else outcome["status"]
        if state == "failed" and not outcome.get("no_retry") and instance["try_number"] <= instance["max_tries"]:
            state = "up_for_retry"
        duration = (timezone.utcnow() - timezone.parse(instance["start_date"])).total_seconds()
        instance.update(state=state, end_date=now(), duration=duration)

    def _is_mapped_over(self) -> bool:
        return not self.task.get_needs_expansion() and any(True for _ in self.task.iter_mapped_dependants())

    def _round(self, earlier: Row) -> Row:
        job = job_of(self.task, self.run)
        job["assignment"] |= {**self.instance, **earlier}
        job["mapped_keys"] = [XCOM_RETURN_KEY] if self._is_mapped_over() else []
        self.memory.of_task = self._calls()
        try:
            with borrowed_process():
                attempt = Try(self.task, job)
                with patch_environ(contexts.context_to_airflow_vars(attempt.context, in_env_var_format=True)):
                    outcome = attempt.run()
                self.context = dict(attempt.context)
        finally:
            self.memory.of_task = {}
        self.error = self.context.get("exception") if outcome["status"] == "failed" else None
        if isinstance(self.error, KeyboardInterrupt):
            raise self.error
        return outcome

    def _store(self, outcome: Row) -> str:
        """Returns the state of a task whose own code has succeeded."""
        for key, data in {**(outcome.get("xcoms") or {}), XCOM_RETURN_KEY: outcome.get("value")}.items():
            if data is not None or key != XCOM_RETURN_KEY:
                self._put_xcom(key, data)
        self.instance["length"] = (outcome.get("lengths") or {}).get(XCOM_RETURN_KEY)
        if self._is_mapped_over() and self.instance["length"] is None:
            self.error = XComForMappingNotPushed(f"{self.task.task_id} has returned nothing to expand over")
            return "failed"
        return "success"

    def _calls(self) -> dict[str, Callable[..., Any]]:
        return {
            "put_xcom": self._put_xcom,
            "delete_xcom": lambda key: self.memory.delete_xcoms(**self.identity, key=key),
            "mapped_result": self._mapped_result,
            "map_index": lambda value: self.instance.update(rendered_map_index=value),
            "is_stopping": lambda: False,
            "claim_callbacks": lambda data: None,
            "check_param": _check_param,
            "skip": lambda task_ids: self.skipped.update(task_ids),
            "follow": self._follow,
            "short_circuit": self._short_circuit,
            "latest_only": self._latest_only,
        }

    def _put_xcom(self, key: str, data: Any) -> None:
        self.memory.call("set_xcom", {**self.identity, "key": key, "data": data})

    def _mapped_result(self, value: str, key: str, index: int) -> Row:
        rows = self.memory.call("xcoms", {**self.identity, "task_ids": [value], "key": key})
        return {"length": len(rows), "value": rows[index % len(rows)]["value"] if rows else None}

    def _follow(self, task_ids: Iterable[str]) -> None:
        dag, followed = self.task.dag, set[str]()
        for name in task_ids:
            if not (dag.has_task(name) or dag.has_task_group(name)):
                raise AirflowException(f"the branch {name!r} is no task or group of {dag.dag_id}")
            for task in [dag.task_dict[name]] if dag.has_task(name) else dag.task_group_dict[name].roots:
                followed |= {task.task_id, *task.get_flat_relative_ids(upstream=False)}
        self.skipped |= self.task.downstream_task_ids - followed

    def _short_circuit(self, all: bool) -> None:
        below = self.task.get_flat_relatives() if all and self.instance["map_index"] < 0 else self.task.downstream_list
        self.skipped |= {task.task_id for task in below if not task.is_teardown}

    def _latest_only(self) -> list[str]:
        dag = self.task.dag
        if not self.run["external_trigger"]:
            end = timezone.parse(self.run["data_interval_end"])
            following = dag.following_schedule(end)
            if following and not end < timezone.utcnow() <= following:
                return []
        return sorted(self.task.downstream_task_ids)


def _check_param(fields: Row, data: Any) -> str | None:
    try:
        Param(data, schema=fields["schema"]).resolve()
    except ParamValidationError as error:
        return str(error)
    return None
