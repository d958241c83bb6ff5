"""Runs made-up tasks in the warm interpreter, so that no real one pays for Airflow's late imports and empty caches.

Nothing outside the process may notice. So no plugin is loaded, and where Airflow is set up to report each task to
something, or to hand it to a policy, there is no rehearsal.
"""

from __future__ import annotations

import contextlib
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import msgspec
import structlog
from airflow import plugins_manager, settings
from airflow.configuration import conf
from airflow.sdk.api.datamodels._generated import DagRun
from airflow.sdk.execution_time import task_runner

from . import startup, upload

# Python rewrites a function's code during its first calls, which in a fork would copy that page too.
_ROUNDS = 5
_REPORTS = (
    ("metrics", "statsd_on"),
    ("metrics", "statsd_datadog_enabled"),
    ("metrics", "otel_on"),
    ("traces", "otel_on"),
    ("sentry", "sentry_on"),
)

_FILE = """
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, task

with DAG("rehearsal"):
    PythonOperator(task_id="a", python_callable=list, op_args=["{{ ds }}"]) >> task(lambda n: [n], task_id="b")(1)
"""


def rehearse() -> None:
    if any(conf.getboolean(*setting, fallback=False) for setting in _REPORTS) or _has_policies():
        return
    with tempfile.TemporaryDirectory(dir=".") as folder, _unnoticed(os.path.abspath(folder)):
        Path(folder, "rehearsal.py").write_text(_FILE)
        for task_id in "ab" * _ROUNDS:
            _run(task_id)


def _has_policies() -> bool:
    manager = getattr(settings, "get_policy_plugin_manager", lambda: settings.POLICY_PLUGIN_MANAGER)()
    return "airflow_local_settings" in sys.modules or len(manager.get_plugins()) > 1


@contextlib.contextmanager
def _unnoticed(folder: str) -> Iterator[None]:
    """Silences the rehearsal, and afterwards puts back what a task changes in its process."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGALRM, signal.SIGSEGV)}
    path, streams = list(sys.path), [os.dup(0), os.dup(1)]
    with contextlib.ExitStack() as stack, open(os.devnull, "w") as nowhere:
        stack.enter_context(mock.patch.dict(os.environ, upload.bundle_variables(folder)))
        stack.enter_context(mock.patch.object(settings, "DAGS_FOLDER", folder))
        stack.enter_context(mock.patch.object(task_runner, "get_listener_manager"))
        stack.enter_context(mock.patch("setproctitle.setproctitle"))
        stack.enter_context(startup.variables({"AIRFLOW__CORE__DEFAULT_IMPERSONATION": ""}))
        for module in filter(None, [plugins_manager, sys.modules.get("airflow.sdk.plugins_manager")]):
            stack.enter_context(mock.patch.object(module, "integrate_macros_plugins"))
        os.dup2(nowhere.fileno(), 1)
        try:
            yield
        finally:
            for descriptor, saved in enumerate(streams):
                os.dup2(saved, descriptor)
                os.close(saved)
            for number, handler in handlers.items():
                signal.signal(number, handler)
            sys.path[:] = path
            structlog.contextvars.clear_contextvars()
            vars(task_runner).pop("SUPERVISOR_COMMS", None)


def _run(task_id: str) -> None:
    """The SDK asks one thing at a time, so all the replies can be written beforehand."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        for body in (_details(task_id), None, None, None):  # For the rendered fields, the result and the success.
            frame = msgspec.msgpack.encode([0, body])
            ours.sendall(len(frame).to_bytes(4, "big") + frame)
        ours.shutdown(socket.SHUT_WR)
        os.dup2(theirs.fileno(), 0)
        with contextlib.suppress(SystemExit):  # Tasks run without a rehearsal too, and will say what is wrong.
            task_runner.main()
        os.dup2(1, 0)  # The SDK has closed it, and no other file may get its number.


def _details(task_id: str) -> dict[str, Any]:
    moment, nil = "2000-01-01T00:00:00Z", "0" * 32
    names = {"dag_id": "rehearsal", "run_id": "rehearsal"}
    required = [name for name, field in DagRun.model_fields.items() if field.is_required()]
    run = {
        **dict.fromkeys(
            ("logical_date", "data_interval_start", "data_interval_end", "run_after", "start_date"), moment
        ),
        **{**names, "run_type": "manual", "state": "running", "conf": {}, "consumed_asset_events": []},
    }
    return {
        "type": "StartupDetails",
        "ti": {**names, "id": nil, "dag_version_id": nil, "task_id": task_id, "try_number": 1},
        "ti_context": {"dag_run": {**dict.fromkeys(required), **run}, "max_tries": 0},
        "dag_rel_path": "rehearsal.py",
        "bundle_info": {"name": upload.BUNDLE},
        "start_date": moment,
        "sentry_integration": "",
    }
