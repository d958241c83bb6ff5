"""The warm interpreter's runtime for Airflow 3 files. See warm.Runtime."""

from __future__ import annotations

import atexit
import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

from . import jobs, startup


def load() -> None:
    startup.import_airflow()
    for name in ("upload", "supervisor", *(f"jobs.{kind.name}" for kind in pkgutil.iter_modules(jobs.__path__))):
        importlib.import_module(f"{__package__}.{name}")


def rehearse() -> None:
    pass


def enter(files: str, dag_file: str) -> None:
    from . import supervisor, upload  # They import Airflow, which load must do first.

    # As in a process of Airflow's, the exit handlers that run are those that the job has registered.
    atexit._clear()
    supervisor.connect()
    upload.enter(files, dag_file)


def run(job: dict[str, Any], loaded: Callable[[], None]) -> Any:
    try:
        return importlib.import_module(f"{jobs.__name__}.{job['kind']}").run(job, loaded)
    finally:
        atexit._run_exitfuncs()
