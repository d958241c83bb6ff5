"""Finds the task or the DAG that a job is about, and runs its try or its callbacks."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

from .. import context as contexts
from .. import datasets, exceptions, policies, settings
from ..baseoperator import BaseOperator
from ..configuration import conf
from ..dag import DAG
from ..operators import python, sensors
from . import callbacks, literals, loading, survey, tries
from .tries import Job, Outcome

_YAML_OPERATORS: dict[str, type[BaseOperator]] = {
    "python": python.PythonOperator,
    "branch_python": python.BranchPythonOperator,
    "short_circuit": python.ShortCircuitOperator,
    "python_sensor": sensors.PunctualPythonSensor,
}


def run(job: Job, loaded: Callable[[], None]) -> Outcome:
    try:
        if job["kind"] == "settings":
            return {"differences": survey.differences(job)}
        for section in ("webserver", "api"):
            conf.set(section, "base_url", job["base_url"])
        task, dag = _from_yaml(job) if job["kind"] == "function" else _from_file(job)
        loaded()
        if job["kind"] == "callback":
            return callbacks.run_on_server(dag, task, job)
        assert task
        _check_literals(task, job)
        return tries.Try(task, job).run()
    except BaseException as error:
        return tries.failure(error, job)


def _from_file(job: Job) -> tuple[BaseOperator | None, DAG]:
    dag_id, task_id = job["assignment"]["dag_id"], job["assignment"]["task_id"]
    for setting in settings.refused(in_task=True):
        raise exceptions.AirflowFailException(setting.message)
    datasets.spelled_in_version.update(job.get("dataset_uris") or ())
    contexts.parsing = contexts.ParsingContext(dag_id, task_id or None)
    dag = {dag.dag_id: dag for dag in loading.dags_in(loading.run_file(job["file"]))}.get(dag_id)
    if dag:
        policies.apply(dag)
    if dag is None or (task_id and not dag.has_task(task_id)):
        raise exceptions.AirflowFailException(
            f"{job['file']} no longer defines {f'the task {task_id}' if dag else f'the DAG {dag_id}'}, "
            f"so something that it reads has changed since this run's version was made: {literals.ADVICE}"
        )
    return dag.task_dict.get(task_id), dag


def _check_literals(task: BaseOperator, job: Job) -> None:
    expansion = (task._baram_mapped_group or task)._baram_expansion
    change = expansion and literals.describe_change(expansion.describe(), job)
    if change:
        raise exceptions.AirflowFailException(change)


def _from_yaml(job: Job) -> tuple[BaseOperator, DAG]:
    """Builds the operator that a document describes. The Go side has rendered its arguments."""
    arguments = {name: value for name, value in job["arguments"].items() if value is not None}
    module, _, name = arguments.pop("python_callable").partition(":")
    owner = importlib.import_module(module.removesuffix(".py").replace("/", "."))
    function: Any = functools.reduce(getattr, name.split("."), owner)
    function = getattr(function, "function", function) if hasattr(function, "expand") else function
    dag = DAG(job["assignment"]["dag_id"], params=job["params"])
    task = _YAML_OPERATORS[job["operator"]](python_callable=function, dag=dag, **arguments)
    task.upstream_task_ids, task.downstream_task_ids = set(job["upstream"] or ()), set(job["downstream"] or ())
    task.inlets = [datasets.from_document(written) for written in job["inlets"] or ()]
    task.outlets = [datasets.from_document(written) for written in job["outlets"] or ()]
    task.template_fields = ()
    return task, dag
