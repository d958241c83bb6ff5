"""Finds a variable or a connection in Airflow's order: the secrets backend, the environment, the database.

The Go side asks the backend, in a process of its own: see runtime/backends.py. A backend's failure is raised, where
Airflow would log it and go on to another value.
"""

from __future__ import annotations

from typing import Any

from . import server
from .configuration import conf, get_custom_secret_backend
from .exceptions import AirflowException

_SECRETS_MANAGER = "airflow.providers.amazon.aws.secrets.secrets_manager"


def _has_backend() -> bool:
    return bool(conf.get("secrets", "backend"))


def in_backend(kind: str, key: str) -> Any:
    """Returns a variable's value, a connection or its fields, or None. The kind is variable or connection."""
    if not _has_backend():
        return None
    if server.channel:
        return server.find(f"backend_{kind}", key=key)
    backend = get_custom_secret_backend()  # There is no Go side, as in a unit test.
    return ask(backend, kind, key)


def _raise_aws_failure(parsed: dict[str, Any], **_: Any) -> None:
    error = parsed.get("Error", {})
    if error.get("Code") in ("DecryptionFailure", "InternalServiceError"):
        raise AirflowException(f"{error['Code']}: {error.get('Message', '')}")


def ask(backend: Any, kind: str, key: str) -> Any:
    """Puts a question to a backend in this process."""
    # That class would take a secret which AWS has, and cannot give, for one that does not exist.
    if any(base.__module__ == _SECRETS_MANAGER for base in type(backend).__mro__):
        backend.client.meta.events.register("after-call", _raise_aws_failure, unique_id=__name__)
    try:
        return backend.get_variable(key=key) if kind == "variable" else backend.get_connection(conn_id=key)
    except NotImplementedError:  # It keeps only variables, or only connections.
        return None


def on_server(kind: str, key: str) -> Any:
    """Where this machine has no backend, the server asks its own first."""
    if _has_backend():
        return server.find(kind, key=key, data={"past_backend": True})
    return server.find(kind, key=key)
