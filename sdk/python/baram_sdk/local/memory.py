"""Answers the SDK's calls as a server would, from what this process has stored. Rows are those of the protocol."""

from __future__ import annotations

import copy
import datetime as dt
import importlib
from collections.abc import Callable
from typing import Any

from ..exceptions import UnsupportedError

Row = dict[str, Any]

# The calls that only report, or that ask for what no test can have stored.
_UNANSWERED = """
    executing executed rendered mask mask_variable mask_connection is_sensitive inherited_secrets connection dag
    dataset_events asset_events""".split()
# By call, what a test has used that needs a real server.
_NEEDS_A_SERVER = {
    "trigger_run": "TriggerDagRunOperator",
    "verdict": "waiting for another DAG",
    "environment": "PythonVirtualenvOperator",
    "send_email": "send_email",
}


def _moment(text: str) -> dt.datetime:
    return dt.datetime.fromisoformat(text)


def _is_wanted(value: Any, wanted: list[Any] | None) -> bool:
    return not wanted or value in wanted


class Memory:
    def __init__(self) -> None:
        self.runs: list[Row] = []
        self.instances: list[Row] = []
        self.xcoms: list[Row] = []
        self.variables: dict[str, str] = {}
        # The calls that only a running task can make, which whatever runs it answers.
        self.of_task: dict[str, Callable[..., Any]] = {}

    def call(self, op: str, arguments: dict[str, Any]) -> Any:
        answer = self.of_task.get(op) or getattr(self, f"_{op}", None)
        if answer:
            return copy.deepcopy(answer(**arguments))
        if op in _UNANSWERED:
            return None
        what = _NEEDS_A_SERVER.get(op, f"the call {op}")
        raise UnsupportedError(f"{what} needs a Baram server: mock it in this test, or use `baram dags test`")

    def method(self, name: str) -> Callable[..., Any] | None:
        """Returns one of Airflow's methods that write to its database, if it works in memory."""
        # Not imported before, since the SDK reads Airflow's settings as it loads, and a test may set them first.
        methods: dict[str, Callable[..., Any]] = importlib.import_module(f"{__package__}.methods").METHODS
        return methods.get(name)

    def run_of(self, dag_id: str, run_id: str) -> Row | None:
        return next((run for run in self.runs if (run["dag_id"], run["run_id"]) == (dag_id, run_id)), None)

    def delete_run(self, run: Row) -> None:
        for rows in (self.runs, self.instances, self.xcoms):
            rows[:] = [row for row in rows if (row["dag_id"], row["run_id"]) != (run["dag_id"], run["run_id"])]

    def delete_xcoms(self, **columns: Any) -> None:
        self.xcoms[:] = [row for row in self.xcoms if any(row[name] != value for name, value in columns.items())]

    def _variable(self, key: str, **_: Any) -> str | None:
        return self.variables.get(key)

    def _is_stored_variable(self, key: str) -> bool:
        return key in self.variables

    def _set_variable(self, key: str, value: str, **_: Any) -> None:
        self.variables[key] = value

    def _delete_variable(self, key: str) -> None:
        self.variables.pop(key, None)

    def _set_xcom(self, data: Any, **identity: Any) -> None:
        self.delete_xcoms(**identity)
        now = dt.datetime.now(dt.timezone.utc).isoformat()
        self.xcoms.append({**identity, "value": copy.deepcopy(data), "written_at": now})

    def _xcoms(self, dag_id: str, **query: Any) -> list[Row]:
        if before := query.get("before"):
            runs = self._runs({"dag_id": dag_id, "to": before, "descending": True})
            run_ids = [run["run_id"] for run in runs]
        else:
            run_ids = [query["run_id"]]
        rows = [
            row
            for row in reversed(self.xcoms)
            if row["dag_id"] == dag_id
            and row["run_id"] in run_ids
            and row["key"] == (query.get("key") or row["key"])
            and _is_wanted(row["task_id"], query.get("task_ids"))
            and _is_wanted(row["map_index"], query.get("map_indexes"))
        ]
        if not query.get("newest"):
            rows.sort(key=lambda row: (row["task_id"], row["map_index"]))
        rows.sort(key=lambda row: run_ids.index(row["run_id"]))
        return rows[query.get("offset", 0) :][: query.get("limit") or None]

    @staticmethod
    def _is_in_range(row: Row, query: Row) -> bool:
        date = _moment(row["logical_date"])
        return (
            (query.get("any_dag") or row["dag_id"] == query["dag_id"])
            and _is_wanted(row["run_id"], query.get("run_ids"))
            and _is_wanted(row["state"], query.get("states"))
            and _is_wanted(date, [_moment(text) for text in query.get("logical_dates") or ()])
            and (not query.get("from") or date >= _moment(query["from"]))
            and (not query.get("to") or date <= _moment(query["to"]))
            and (not query.get("before") or date < _moment(query["before"]))
        )

    def _runs(self, runs: Row) -> list[Row]:
        found = [
            run
            for run in self.runs
            if self._is_in_range(run, runs)
            and _is_wanted(run["run_type"], runs.get("types"))
            and all(runs.get(name) in (None, run[name]) for name in ("id", "external_trigger"))
        ]
        found.sort(key=lambda run: (_moment(run["logical_date"]), run["id"]), reverse=bool(runs.get("descending")))
        start = [run["id"] for run in found].index(runs["after"]["id"]) + 1 if runs.get("after") else 0
        return found[start:][: runs.get("limit")]

    def _count_runs(self, runs: Row) -> int:
        return len(self._runs(runs))

    def _previous_run(self, dag_id: str, before: str, state: str) -> Row | None:
        earlier = self._runs({"dag_id": dag_id, "before": before, "states": [state] if state else None})
        return earlier[-1] if earlier else None

    def _instances(self, instances: Row) -> list[Row]:
        def position(row: Row) -> tuple[int, str, int]:
            return row["run_pk"], row["task_id"], row["map_index"]

        page = instances.get("page") or {}
        found = [
            row
            for row in self.instances
            if self._is_in_range(row, instances)
            and _is_wanted(row["task_id"], instances.get("task_ids"))
            and instances.get("map_index") in (None, row["map_index"])
            and ("run_pk" not in page or position(row) > position(page))
        ]
        return sorted(found, key=position)[: page.get("limit")]

    def _count_instances(self, instances: Row) -> int:
        return len(self._instances(instances))

    # A test that calls execute itself has no run in which tasks could be skipped.
    def _skip(self, **_: Any) -> None: ...

    _follow = _short_circuit = _skip
