"""XCom values as JSON. What JSON lacks is written as Airflow writes it: {__classname__, __version__, __data__}."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime as dt
import decimal
import enum
import functools
import io
import json
import math
import sys
import uuid
from collections.abc import Callable, Mapping
from typing import Any

import pendulum

from .helpers import qualname

_CLASS = "__classname__"


def _tag(name: str, data: Any, version: int = 1) -> dict[str, Any]:
    return {_CLASS: name, "__version__": version, "__data__": data}


def serialize(value: Any) -> Any:
    """Returns plain JSON data, or raises TypeError. As in Airflow 2, only an outermost tuple stays a tuple."""
    return _tag("builtins.tuple", plain(value)) if isinstance(value, tuple) else plain(value)


def plain(value: Any) -> Any:
    """Is serialize, except that every tuple becomes a list."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if isinstance(value, float) and not math.isfinite(value):
        return _tag("builtins.float", str(float(value)))
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        if _CLASS in value:  # Data, perhaps from a trigger, must not choose a class to build.
            return _tag("builtins.dict", plain(list(value.items())))
        return {key if isinstance(key, str) else _key(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return _tag("builtins.set", plain(list(value)))
    if isinstance(value, dt.datetime):
        zone = getattr(value.tzinfo, "key", None)
        name = "pendulum.datetime.DateTime" if isinstance(value, pendulum.DateTime) else "datetime.datetime"
        return _tag(name, {"iso": value.isoformat(), "tz": zone})
    if isinstance(value, (dt.date, dt.time)):
        return _tag("datetime.date" if isinstance(value, dt.date) else "datetime.time", value.isoformat())
    if isinstance(value, dt.timedelta):
        return _tag("datetime.timedelta", value.total_seconds())
    if isinstance(value, (decimal.Decimal, uuid.UUID)):
        return _tag(qualname(value), str(value))
    return _encode_object(value)


def _key(key: Any) -> str:
    data = plain(key)
    if isinstance(data, (list, dict)):
        raise TypeError(f"an XCom's keys must be text or numbers, not {type(key).__name__}")
    return data if isinstance(data, str) else json.dumps(data)


def _encode_object(value: Any) -> Any:
    kind = type(value)
    name = qualname(kind)
    if name.startswith("numpy.") and hasattr(value, "tolist"):
        return plain(value.tolist())
    if name in ("pandas.core.frame.DataFrame", "pandas.DataFrame"):
        return _tag("pandas.core.frame.DataFrame", value.to_parquet().hex())
    if hasattr(kind, "serialize") and hasattr(kind, "deserialize"):
        return _tag(name, plain(value.serialize()), getattr(kind, "__version__", 0))
    if hasattr(kind, "model_dump"):
        return _tag(name, value.model_dump(mode="json"))
    if dataclasses.is_dataclass(kind) or hasattr(kind, "__attrs_attrs__"):
        fields = getattr(kind, "__attrs_attrs__", None) or dataclasses.fields(kind)
        return _tag(name, {field.name: plain(getattr(value, field.name)) for field in fields if field.init})
    raise TypeError(f"an XCom cannot hold a value of type {name}: return JSON data, or store it and return where")


def _datetime(data: dict[str, Any]) -> dt.datetime:
    if "timestamp" in data:  # An Airflow 3 task has written it, and its zone begins with a name or an offset.
        return dt.datetime.fromtimestamp(data["timestamp"], pendulum.timezone(data["tz"][0]) if data["tz"] else None)
    moment = dt.datetime.fromisoformat(data["iso"])
    return moment.astimezone(pendulum.timezone(data["tz"])) if data["tz"] else moment


def _frame(data: str) -> Any:
    import pandas

    return pandas.read_parquet(io.BytesIO(bytes.fromhex(data)))


_READERS: dict[str, Callable[[Any], Any]] = {
    "builtins.dict": dict,
    "builtins.float": float,
    "builtins.frozenset": frozenset,
    "builtins.set": lambda items: {tuple(item) if isinstance(item, list) else item for item in items},
    "builtins.tuple": tuple,
    "datetime.date": dt.date.fromisoformat,
    "datetime.datetime": _datetime,
    "datetime.time": dt.time.fromisoformat,
    "datetime.timedelta": lambda seconds: dt.timedelta(seconds=seconds),
    "decimal.Decimal": lambda number: decimal.Decimal(str(number)),
    "pandas.core.frame.DataFrame": _frame,
    "pendulum.date.Date": pendulum.Date.fromisoformat,
    "pendulum.datetime.DateTime": lambda data: pendulum.instance(_datetime(data)),
    "uuid.UUID": uuid.UUID,
}


def deserialize(value: Any) -> Any:
    if isinstance(value, list):
        return [deserialize(item) for item in value]
    if not isinstance(value, dict):
        return value
    if not is_tagged(value):
        return {key: deserialize(item) for key, item in value.items()}
    name, data = value[_CLASS], deserialize(value["__data__"])
    if name in _READERS:
        return _READERS[name](data)
    kind = _loaded_class(name)
    if hasattr(kind, "serialize") and hasattr(kind, "deserialize"):
        return kind.deserialize(data, value["__version__"])
    if hasattr(kind, "model_validate"):
        return kind.model_validate(data)
    if dataclasses.is_dataclass(kind) or hasattr(kind, "__attrs_attrs__"):
        return kind(**data)
    raise TypeError(f"an XCom holds a {name}: import that class at the top of the DAG file")


def is_tagged(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {_CLASS, "__version__", "__data__"}


def _loaded_class(name: str) -> Any:
    """Imports nothing, so that reading a value runs no code that the DAG file has not asked for."""
    parts = name.split(".")
    for cut in range(len(parts) - 1, 0, -1):
        if module := sys.modules.get(".".join(parts[:cut])):
            with contextlib.suppress(AttributeError):
                return functools.reduce(getattr, parts[cut:], module)
    return None


class XComEncoder(json.JSONEncoder):
    def default(self, o: Any) -> Any:
        return serialize(o)


class AirflowJsonEncoder(json.JSONEncoder):
    """Writes JSON for other programs to read, so without tags."""

    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, dt.date) else float(o) if isinstance(o, decimal.Decimal) else str(o)


class XComDecoder(json.JSONDecoder):
    def decode(self, s: str, *args: Any, **kwargs: Any) -> Any:
        return deserialize(super().decode(s))
