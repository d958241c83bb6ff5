"""Runs one try of a task, on the task SDK's own main()."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from airflow.sdk.execution_time import task_runner

from .. import supervisor


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    supervisor.ask_to_start()
    try:
        task_runner.main()
    except SystemExit as exit:
        return {"exit_code": exit.code if isinstance(exit.code, int) else 1}
    return {"exit_code": 0}
