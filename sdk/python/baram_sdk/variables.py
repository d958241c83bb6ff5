"""Variables, as Airflow 2.11 has them."""

from __future__ import annotations

import json
import os
from typing import Any

from . import lookups, server
from .exceptions import AirflowException, VariableNotFound
from .log import LoggingMixin, mask_secret, mask_variable
from .states import NOTSET


def _text(value: Any, serialize_json: bool) -> str:
    return json.dumps(value, indent=2) if serialize_json else str(value)


def _in_environment(key: str) -> str | None:
    return os.environ.get(f"AIRFLOW_VAR_{key}".upper())


def _is_stored(key: str) -> bool:
    return bool(server.find("is_stored_variable", key=key))


class Variable(LoggingMixin):
    """An instance only holds values: in Airflow it is a row. The session arguments are accepted and not needed."""

    def __init__(self, key: str | None = None, val: str | None = None, description: str | None = None) -> None:
        super().__init__()
        self.key = key
        self.val = val
        self.description = description

    def get_val(self) -> str | None:
        return self.val

    def set_val(self, value: str | None) -> None:
        if value is not None:
            self.val = value

    @staticmethod
    def get_variable_from_secrets(key: str) -> Any:
        """Returns a text or None. A secrets backend may also give a number, a list or a dict."""
        value = lookups.in_backend("variable", str(key))
        if value is None:
            value = _in_environment(key)
        if value is None:
            value = lookups.on_server("variable", str(key))
        if isinstance(value, str):
            mask_variable(str(key), value)
        else:
            mask_secret(value, str(key))
        return value

    @classmethod
    def get(cls, key: str, default_var: Any = NOTSET, deserialize_json: bool = False, *, default: Any = NOTSET) -> Any:
        """Returns a variable. Providers, which take the SDK for Airflow 3, call the fallback default."""
        value = Variable.get_variable_from_secrets(key)
        if value is not None:
            return json.loads(value) if deserialize_json else value
        fallback = default if default_var is NOTSET else default_var
        if fallback is NOTSET:
            raise VariableNotFound(f"Variable {key} does not exist")
        return fallback

    @staticmethod
    def check_for_write_conflict(key: str) -> None:
        """Warns that a stored value will not be read. No value is used here, so a failure is only logged."""
        log = Variable.logger()
        try:
            is_hidden = lookups.in_backend("variable", str(key)) is not None or _in_environment(key) is not None
        except AirflowException as error:
            log.error("Cannot tell whether the secrets backend also has the variable %s: %s", key, error)
            return
        if is_hidden:
            log.warning(
                "The variable %s is set in the database, but the secrets backend or the environment has it too, "
                "and comes first when it is read",
                key,
            )

    @staticmethod
    def set(
        key: str, value: Any, description: str | None = None, serialize_json: bool = False, session: Any = None
    ) -> None:
        Variable.check_for_write_conflict(key)
        text = _text(value, serialize_json)
        mask_variable(str(key), text)
        server.call("set_variable", key=key, value=text, description=description or "")

    @staticmethod
    def update(key: str, value: Any, serialize_json: bool = False, session: Any = None) -> None:
        Variable.get(key)
        if not _is_stored(key):
            raise AttributeError(f"Variable {key} does not exist in the Database and cannot be updated.")
        Variable.check_for_write_conflict(key)
        text = _text(value, serialize_json)
        mask_variable(str(key), text)
        server.call("set_variable", key=key, value=text, data={"keep_description": True})

    @classmethod
    def setdefault(cls, key: str, default: Any, description: str | None = None, deserialize_json: bool = False) -> Any:
        value = Variable.get(key, default_var=None, deserialize_json=deserialize_json)
        if value is not None:
            return value
        if default is None:
            raise ValueError("Default Value must be set")
        Variable.set(key=key, value=default, description=description, serialize_json=deserialize_json)
        return default

    @staticmethod
    def delete(key: str, session: Any = None) -> int:
        """Returns how many variables it has deleted."""
        was_stored = _is_stored(key)
        server.find("delete_variable", key=key)
        return int(was_stored)
