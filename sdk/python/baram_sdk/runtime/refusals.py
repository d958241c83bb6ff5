"""Arguments that would change what runs in Airflow, and that Baram cannot carry.

An upload that has one is refused. The constructors accept them, so that a version which is stored already still runs.
"""

from __future__ import annotations

from ..dag import DAG
from ..exceptions import UnsupportedError

_REMEDIES = {
    "allowed_run_types": "limit who may trigger the DAG with a role or a token",
    "ignore_first_depends_on_past=False": "remove it, and give a new task a start_date if it must wait",
    "retry_policy": "use retries, and raise AirflowFailException for an error that must not be retried",
    "wait_for_past_depends_before_skipping": "remove it, and keep the runs in order with max_active_runs=1",
}


def check(dag: DAG) -> None:
    """Raises an error that names the first such argument of a DAG or its tasks."""
    for name in dag._baram_ignored:
        if name in _REMEDIES:
            raise UnsupportedError(f"{name} is not supported: {_REMEDIES[name]}")
    for task in dag.tasks:
        for name in task._baram_ignored:
            if name in _REMEDIES:
                raise UnsupportedError(f"{name}, in task {task.task_id!r}, is not supported: {_REMEDIES[name]}")
