"""The warm interpreter's runtime for Airflow 2 files and for functions in YAML DAGs. See warm.Runtime."""

from __future__ import annotations

import importlib
import logging
import sys
import time
from collections.abc import Callable
from typing import Any

from .. import aliases, configuration, importer
from . import backends, compiling, deferral, loading, rehearsal, running, timetable

# Python rewrites a function's code during its first calls, which in a fork would copy that page too.
_REHEARSALS = 10


def load() -> None:
    logging.Formatter.converter = time.gmtime
    pattern = "[%(asctime)s.%(msecs)03d+0000] {%(filename)s:%(lineno)d} %(levelname)s - %(message)s"
    logging.basicConfig(level=logging.INFO, stream=sys.stdout, format=pattern, datefmt="%Y-%m-%dT%H:%M:%S")
    importer.install()
    for module in aliases.OWN_MODULES:
        importer.offered(module)
    for _ in range(_REHEARSALS):
        rehearsal.rehearse("{{ ds }}")
    for name in ("airflow.decorators", "airflow.models", "airflow.operators.python"):
        importlib.import_module(name)


def rehearse() -> None:
    rehearsal.rehearse()


def enter(files: str, dag_file: str) -> None:
    loading.enter(files, dag_file)


def run(job: dict[str, Any], loaded: Callable[[], None]) -> Any:
    if job["kind"] == "secret":
        return backends.answer(job, configuration.get_custom_secret_backend, loaded)
    if job["kind"] == "parse":
        return compiling.parse(job, loaded)
    if job["kind"] == "triggers":
        from . import triggerer  # It imports asyncio, which is slow, and which few other jobs need.

        triggerer.serve(job, deferral.Triggers(job["file"]))
    return (timetable.run if job["kind"] == "timetable" else running.run)(job, loaded)
