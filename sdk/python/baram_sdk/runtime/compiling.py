"""Loads one file as Airflow 2 does, and returns the documents of its DAGs, its problems and what it has read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .. import policies, rules
from ..dag import DAG
from ..exceptions import AirflowClusterPolicySkipDag
from ..params import ParamsDict
from . import (
    advice,
    documents,
    failures,
    loading,
    native,
    parsing,
    patches,
    places,
    reads,
    refusals,
    uploads,
)


def parse(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    parsing.limit(job)
    rules.uploading = True
    this = _Parse(job)
    try:
        this.run(loaded)
    except BaseException as error:
        this.result["errors"].append(failures.locate(error, job["file"]))
        this.result["out_of_memory"] = isinstance(error, MemoryError)
    return {**this.result, "reads": this.seen.report() if this.seen else []}


class _Parse:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job = job
        self.file: str = job["file"]
        self.places = places.Places(self.file)
        self.seen: reads.Seen | None = None
        self.result: dict[str, Any] = {"documents": [], "lines": [], "warnings": [], "errors": []}

    def run(self, loaded: Callable[[], None]) -> None:
        before = patches.Snapshot()
        with self.places.noting(), reads.watching() as seen:
            self.seen = seen
            dags = self._load()
        loaded()
        self.result["warnings"] += advice.about_sources()
        if not dags:
            return
        self.result["errors"] += refusals.of_file(self.file)
        if self.result["errors"]:
            return
        against_native = native.against_file(seen, before)
        self.result["warnings"] += advice.about_plugins(self.file)
        for dag in dags:
            self._add(dag, against_native)

    def _load(self) -> list[DAG]:
        """Returns the file's own DAGs, as the cluster policies leave them."""
        module = loading.run_file(self.file)
        # A DAG that this file merely imports from another DAG file belongs to that one.
        others = {f"{uploads.root}/{other}" for other in self.job["dag_files"] if other != self.file}
        dags = {dag.dag_id: dag for dag in loading.dags_in(module) if dag.fileloc not in others}
        return [dag for dag in dags.values() if self._is_valid(dag) and self._passes_policies(dag)]

    def _is_valid(self, dag: DAG) -> bool:
        try:
            dag.validate()
        except Exception as error:
            self._tell("errors", dag, dag, failures.describe(error))
            return False
        return True

    def _passes_policies(self, dag: DAG) -> bool:
        try:
            policies.apply(dag)
        except AirflowClusterPolicySkipDag:
            return False
        except Exception as error:
            self._tell("errors", dag, dag, f"a cluster policy refuses it: {failures.describe(error)}")
            return False
        return True

    def _add(self, dag: DAG, against_native: str | None) -> None:
        if refusal := refusals.of_dag(dag):
            self._tell("errors", dag, *refusal)
            return
        owners: list[Any] = [dag, *dag.tasks]
        for owner in owners:
            if not isinstance(owner.params, ParamsDict):  # A file may have assigned a plain dict.
                owner.params = ParamsDict(owner.params)
        try:
            natives = native.Chooser(dag, against_file=against_native, has_environment=self.job["has_environment"])
            document = documents.Compiler(dag, self.file, natives).document()
        except Exception as error:
            self._tell("errors", dag, dag, failures.describe(error))
            return
        place = self.places.of(dag)
        self.result["documents"].append(document)
        self.result["lines"].append(place["line"] if place["file"] == self.file else 0)
        for subject, message in advice.about_dag(dag):
            self._tell("warnings", dag, subject, message)

    def _tell(self, kind: str, dag: DAG, subject: Any, message: str) -> None:
        """Adds an error or a warning, at the line that made the DAG or one of its tasks."""
        self.result[kind].append({**self.places.of(subject), "message": f"DAG {dag.dag_id!r}: {message}"})
