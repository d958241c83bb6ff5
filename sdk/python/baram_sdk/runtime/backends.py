"""The job of kind secret, by which the Go side puts one question to the secrets backend.

Both runtimes use it. The job has no upload: the backend is the machine's.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from .. import lookups

_CONNECTION_FIELDS = ("conn_type", "description", "host", "login", "password", "schema", "extra")
# What a class that is written for another Airflow runs into.
_OF_ANOTHER_AIRFLOW = (ImportError, AttributeError, TypeError)


def answer(job: dict[str, Any], make_backend: Callable[[], Any], loaded: Callable[[], None]) -> dict[str, Any]:
    """Returns the value, which is None if the backend has none, or else the error."""
    if home := job["home"]:
        sys.path += [os.path.join(home, folder) for folder in ("config", "plugins")]
    backend = None
    try:
        backend = make_backend()
        value = _ask(backend, job["question"], job["key"])
        json.dumps(value, allow_nan=False)  # What cannot be sent fails here, as the backend's error.
    except (Exception, SystemExit) as error:
        is_unfit = isinstance(error, _OF_ANOTHER_AIRFLOW) or isinstance(error.__cause__, ImportError)
        is_missing = isinstance(error.__cause__ or error, ImportError) and backend is None
        text = f"{type(error).__name__}: {error}".removesuffix(": ")
        return {"error": text, "unfit": is_unfit, "missing": is_missing}
    loaded()  # Only now, since a backend imports its client as it needs it.
    return {"value": value}


def _ask(backend: Any, question: str, key: str) -> Any:
    if question == "setting":
        return backend.get_config(key)
    found = lookups.ask(backend, question, key)
    return _fields(found, key) if found and question == "connection" else found


def _fields(connection: Any, key: str) -> dict[str, Any]:
    fields = {name: getattr(connection, name) for name in _CONNECTION_FIELDS}
    texts = {name: str(value) for name, value in fields.items() if value is not None}
    return {**texts, "conn_id": key, "port": int(connection.port) if connection.port else None}
