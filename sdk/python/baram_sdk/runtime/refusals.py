"""What an Airflow 2 file may not have: parts of Airflow 3, and arguments that Baram cannot carry.

An upload that has one is refused. The SDK itself accepts them, so that a version which is stored already still runs.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..dag import DAG
from ..exceptions import ONLY_IN_AIRFLOW_3, UnsupportedError
from . import imports, uploads

_REMEDIES = {
    **dict.fromkeys(("@asset", "allowed_run_types", "retry_policy"), ONLY_IN_AIRFLOW_3),
    "ignore_first_depends_on_past=False": "remove it, and give a new task a start_date if it must wait",
    "wait_for_past_depends_before_skipping": "remove it, and keep the runs in order with max_active_runs=1",
}


def import_of_airflow_3(file: str) -> dict[str, Any] | None:
    """Returns the problem of a DAG file that Airflow 2 could not import."""
    found = imports.first_of_sdk(Path(uploads.root), [file])
    if not found:
        return None
    path, line = found
    message = f"airflow.sdk is not supported: {ONLY_IN_AIRFLOW_3}"
    return {"file": uploads.relative(str(path)), "line": line, "message": message}


def check(dag: DAG) -> None:
    """Raises an error that names the first such argument of a DAG or its tasks."""
    for name in dag._baram_ignored:
        if name in _REMEDIES:
            raise UnsupportedError(f"{name} is not supported: {_REMEDIES[name]}")
    for task in dag.tasks:
        for name in task._baram_ignored:
            if name in _REMEDIES:
                raise UnsupportedError(f"{name}, in task {task.task_id!r}, is not supported: {_REMEDIES[name]}")
