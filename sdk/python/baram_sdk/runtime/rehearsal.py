"""Runs a made-up task, so that a real one finds the SDK's caches filled and its memory already its own.

Most of a short task's time goes on page faults: a fork copies each page of its parent's as it first touches it, and
Python's reference counts make a write of every read. A fork that waits for a job takes those faults meanwhile.
"""

from __future__ import annotations

import json
import logging
import signal
from typing import Any

from .. import active, context, dag, server
from ..operators.python import PythonOperator
from . import tries

_DATE = "2000-01-01T00:00:00Z"
_RUN = {
    **dict.fromkeys(("logical_date", "data_interval_start", "data_interval_end", "start_date", "end_date"), _DATE),
    **{"dag_id": "a", "run_id": "a", "run_type": "manual", "state": "running", "external_trigger": True, "conf": {}},
}
_JOB = json.dumps(
    {"kind": "task", "rehearsal": True, "mapped_keys": [], "assignment": {"run": _RUN, "start_date": _DATE}}
)


class _Silence:
    def call(self, op: str, arguments: dict[str, Any]) -> None:
        json.dumps(arguments)

    def write(self, text: str) -> None: ...


def rehearse(template: str = "") -> None:
    handler: Any = logging.getLogger().handlers[0]
    channel, stream = server.channel, handler.stream
    server.channel = handler.stream = _Silence()  # type: ignore[assignment]
    try:
        with dag.DAG("a", schedule=None, start_date=context.parse_moment(_DATE)):
            first, second = (
                PythonOperator(task_id=name, python_callable=lambda n: [n], op_args=[template]) for name in "ab"
            )
            first >> second
        tries.Try(second, json.loads(_JOB)).run()
    finally:
        server.channel, handler.stream = channel, stream
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        dag.registered.clear()
        active.current.clear()
