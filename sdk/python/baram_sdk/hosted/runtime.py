"""The warm interpreter's runtime for Airflow 3 files. See warm.Runtime."""

from __future__ import annotations

import atexit
import importlib
import os
import pkgutil
from collections.abc import Callable
from typing import Any

from ..runtime import debugger
from . import jobs, startup


def load() -> None:
    is_for_one_launch = os.environ.pop("BARAM_ONE_LAUNCH", None)
    debugger.disable_in_programs()
    startup.import_airflow()
    from . import escaping, rehearsal, secrets, sessions  # They import Airflow, which must come first.

    escaping.install()
    sessions.install()
    secrets.install()
    for kind in pkgutil.iter_modules(jobs.__path__):
        importlib.import_module(f"{jobs.__name__}.{kind.name}")
    if not is_for_one_launch:
        rehearsal.rehearse()


def rehearse() -> None:
    """A spare fork only waits. To rehearse in it too would double the work of each task."""


def enter(files: str, dag_file: str) -> None:
    from . import supervisor, upload

    # As in a process of Airflow's, the exit handlers that run are those that the job has registered.
    atexit._clear()
    supervisor.connect()
    upload.enter(files, dag_file)


def run(job: dict[str, Any], loaded: Callable[[], None]) -> Any:
    try:
        return importlib.import_module(f"{jobs.__name__}.{job['kind']}").run(job, loaded)
    finally:
        atexit._run_exitfuncs()
