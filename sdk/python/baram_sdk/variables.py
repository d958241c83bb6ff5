"""Variables. AIRFLOW_VAR_KEY in the environment comes before the server's value, as in Airflow."""

from __future__ import annotations

import json
import os
from typing import Any

from . import server
from .exceptions import VariableNotFound
from .log import mask_variable
from .states import NOTSET


class Variable:
    @classmethod
    def get(cls, key: str, default_var: Any = NOTSET, deserialize_json: bool = False, *, default: Any = NOTSET) -> Any:
        """Returns a variable. The fallback is default_var in Airflow 2 and default in Airflow 3."""
        text = os.environ.get(f"AIRFLOW_VAR_{key}".upper())
        if text is None:
            text = server.find("variable", key=str(key))
        if text is None:
            fallback = default if default_var is NOTSET else default_var
            if fallback is NOTSET:
                raise VariableNotFound(f"Variable {key} does not exist")
            return fallback
        mask_variable(str(key), text)
        return json.loads(text) if deserialize_json else text

    @classmethod
    def set(cls, key: str, value: Any, description: str | None = None, serialize_json: bool = False) -> None:
        text = json.dumps(value, indent=2) if serialize_json else str(value)
        mask_variable(str(key), text)
        server.call("set_variable", key=key, value=text, description=description or "")

    @classmethod
    def update(cls, key: str, value: Any, serialize_json: bool = False) -> None:
        cls.get(key)
        cls.set(key, value, serialize_json=serialize_json)

    @classmethod
    def setdefault(cls, key: str, default: Any, description: str | None = None, deserialize_json: bool = False) -> Any:
        value = cls.get(key, None, deserialize_json)
        if value is not None:
            return value
        cls.set(key, default, description, deserialize_json)
        return default

    @classmethod
    def delete(cls, key: str) -> None:
        server.find("delete_variable", key=key)
