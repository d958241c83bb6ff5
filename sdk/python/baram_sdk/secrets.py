"""The base of secrets backends, and those that come with Airflow. lookups.py asks them."""

from __future__ import annotations

import inspect
import json
import os
from pathlib import Path
from typing import Any

from . import lookups
from .connections import Connection
from .exceptions import AirflowException
from .log import LoggingMixin

CONN_ENV_PREFIX = "AIRFLOW_CONN_"
VAR_ENV_PREFIX = "AIRFLOW_VAR_"


class BaseSecretsBackend:
    @staticmethod
    def build_path(path_prefix: str, secret_id: str, sep: str = "/") -> str:
        return f"{path_prefix}{sep}{secret_id}"

    def get_conn_value(self, conn_id: str) -> str | None:
        raise NotImplementedError

    def get_conn_uri(self, conn_id: str) -> str | None:
        """The name that get_conn_value had before Airflow 2.3."""
        raise NotImplementedError

    def deserialize_connection(self, conn_id: str, value: str) -> Connection:
        value = value.strip()
        return Connection.from_json(value, conn_id) if value.startswith("{") else Connection(conn_id, uri=value)

    def get_connection(self, conn_id: str) -> Connection | None:
        try:
            value = self.get_conn_value(conn_id=conn_id)
        except NotImplementedError:
            value = self.get_conn_uri(conn_id=conn_id)
        return self.deserialize_connection(conn_id=conn_id, value=value) if value else None

    def get_connections(self, conn_id: str) -> list[Connection]:
        connection = self.get_connection(conn_id=conn_id)
        return [connection] if connection else []

    def get_variable(self, key: str) -> Any:
        raise NotImplementedError

    def get_config(self, key: str) -> str | None:
        return None


class EnvironmentVariablesBackend(BaseSecretsBackend):
    def get_conn_value(self, conn_id: str) -> str | None:
        return os.environ.get(CONN_ENV_PREFIX + conn_id.upper())

    get_conn_uri = get_conn_value

    def get_variable(self, key: str) -> str | None:
        return os.environ.get(VAR_ENV_PREFIX + key.upper())


class MetastoreBackend(BaseSecretsBackend):
    """Baram's server, which puts its own AIRFLOW_CONN_* and AIRFLOW_VAR_* before its database."""

    def get_connection(self, conn_id: str, session: Any = None) -> Connection | None:
        fields = lookups.on_server("connection", conn_id)
        return Connection(**fields) if fields else None

    def get_variable(self, key: str, session: Any = None) -> Any:
        return lookups.on_server("variable", key)


class LocalFilesystemBackend(BaseSecretsBackend, LoggingMixin):
    def __init__(self, variables_file_path: str | None = None, connections_file_path: str | None = None) -> None:
        super().__init__()
        self.variables_file = variables_file_path
        self.connections_file = connections_file_path

    def get_connection(self, conn_id: str) -> Connection | None:
        return load_connections_dict(self.connections_file).get(conn_id) if self.connections_file else None

    def get_variable(self, key: str) -> Any:
        return load_variables(self.variables_file).get(key) if self.variables_file else None


def load_variables(file_path: str) -> dict[str, Any]:
    """Reads a .env, .json or .yaml file. As in Airflow, a list stands for the values that one key has been given."""
    found = _read_file(file_path)
    repeated = [key for key, value in found.items() if isinstance(value, list) and len(value) != 1]
    if repeated:
        raise AirflowException(f"{file_path} must have one value for each key, and no list: see {repeated}")
    return {key: value[0] if isinstance(value, list) else value for key, value in found.items()}


def load_connections_dict(file_path: str) -> dict[str, Connection]:
    return {conn_id: _connection(conn_id, value) for conn_id, value in load_variables(file_path).items()}


def _connection(conn_id: str, written: Any) -> Connection:
    if isinstance(written, str):
        return Connection(conn_id, uri=written)
    if not isinstance(written, dict):
        raise AirflowException(f"the connection {conn_id} must be a URI or an object")
    fields = {"conn_id": conn_id, **written}
    if "extra_dejson" in fields and "extra" not in fields:
        fields["extra"] = json.dumps(fields.pop("extra_dejson"))
    if wrong := fields.keys() - inspect.signature(Connection).parameters.keys():
        raise AirflowException(f"the connection {conn_id} cannot have {', '.join(sorted(wrong))}")
    if fields["conn_id"] != conn_id:
        raise AirflowException(f"the connection {conn_id} has another conn_id, {fields['conn_id']}")
    return Connection(**fields)


def _read_file(path: str) -> dict[str, Any]:
    """No error quotes the file, which is full of secrets."""
    kind = path.rpartition(".")[2].lower()
    if kind not in _READERS:
        raise AirflowException(f"the name of {path} must end in .env, .json, .yaml or .yml")
    try:
        found = _READERS[kind](Path(path).read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise AirflowException(f"cannot read {path}: {error}") from None
    if not isinstance(found, dict):
        raise AirflowException(f"{path} must hold an object")
    return found


def _read_env(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line and not line.lstrip().startswith("#"):
            key, _, value = line.partition("=")
            if not value:
                raise ValueError(f"line {number} is not KEY=VALUE")
            found.setdefault(key, []).append(value)
    return found


def _read_yaml(text: str) -> Any:
    try:
        import yaml  # type: ignore[import-untyped,unused-ignore]
    except ImportError:
        raise ValueError("YAML needs the package PyYAML, so install it for the interpreter of --python") from None
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"line {mark.line + 1 if mark else 1} is not YAML") from None


_READERS: dict[str, Any] = {"env": _read_env, "json": json.loads, "yaml": _read_yaml, "yml": _read_yaml}
