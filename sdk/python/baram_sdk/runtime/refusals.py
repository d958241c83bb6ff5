"""What an Airflow 2 upload may not have: parts of Airflow 3, and hooks and arguments that Baram cannot carry.

An upload that has one is refused. The SDK itself accepts them, so that a version which is stored already still runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import policies, settings, xcoms
from ..dag import DAG
from ..exceptions import ONLY_IN_AIRFLOW_3
from . import failures, imports, listeners, places, uploads

Problem = dict[str, Any]


def of_file(file: str) -> Iterator[Problem]:
    """Yields the problems of a file that defines DAGs, and of the hooks that apply to it."""
    if found := imports.first_of_sdk(Path(uploads.root), [file]):
        path, line = found
        message = f"airflow.sdk is not supported: {ONLY_IN_AIRFLOW_3}"
        yield {"file": uploads.relative(str(path)), "line": line, "message": message}
    for setting in settings.refused():
        yield {"file": file, "line": 0, "message": setting.message}
    try:
        xcoms.resolve_xcom_backend()
    except Exception as error:
        yield {"file": file, "line": 0, "message": failures.describe(error)}
    for policy in policies.functions("task_instance_mutation_hook"):
        message = "the cluster policy task_instance_mutation_hook is not supported: make the change in a task_policy"
        yield {**places.of_code(policy, file), "message": message}
    for listener in listeners.never_called():
        message = f"the listener {listener.__name__} is not supported: use a DAG's callbacks, or a webhook"
        yield {**places.of_code(listener, file), "message": message}


def of_dag(dag: DAG) -> tuple[Any, str] | None:
    """Returns the first task that has an argument of Airflow 3's, and the message."""
    for task in dag.tasks:
        if task.retry_policy:
            return task, f"retry_policy, in task {task.task_id!r}, is not supported: {ONLY_IN_AIRFLOW_3}"
    return None
