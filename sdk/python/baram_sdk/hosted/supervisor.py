"""The task SDK's line to its supervisor, which is Baram. It is the socket on standard input."""

from __future__ import annotations

import functools
import os
import socket
from typing import Any

import msgspec
import structlog
from airflow.sdk.api.datamodels._generated import DagRun, TIRunContext
from airflow.sdk.execution_time import comms, task_runner
from pydantic import TypeAdapter

from . import startup

# The SDK builds its decoders anew for each task, which takes longer than a short task does.
comms.TypeAdapter = task_runner.TypeAdapter = functools.cache(TypeAdapter)

# Releases differ in what they accept.
_START = {
    "type": "Start",
    "run_fields": list(DagRun.model_fields),
    "run_types": [kind.value for kind in DagRun.model_fields["run_type"].annotation],
    "count_type": comms.XComCountResponse.model_fields["type"].default,
    "wants_upstream_indexes": "upstream_map_indexes" in TIRunContext.model_fields,
}


def connect() -> None:
    """Lets the SDK look up variables and connections. The socket is a copy, because the SDK closes it."""
    log = structlog.get_logger(logger_name="task")
    task_runner.SUPERVISOR_COMMS = comms.CommsDecoder(log=log, socket=socket.socket(fileno=os.dup(0)))


def greeting() -> dict[str, Any]:
    return {**_START, "secrets": startup.secret_settings}


def ask_to_start() -> None:
    """Sends the one message that is Baram's own. Its reply is StartupDetails, which the SDK expects unasked."""
    frame = msgspec.msgpack.encode([0, greeting()])
    task_runner.SUPERVISOR_COMMS.socket.sendall(len(frame).to_bytes(4, "big") + frame)


def startup_details() -> Any:
    ask_to_start()
    return task_runner.SUPERVISOR_COMMS._get_response()
