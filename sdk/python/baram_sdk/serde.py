"""XCom values as JSON. What JSON lacks is written as Airflow writes it: {__classname__, __version__, __data__}."""

from __future__ import annotations

import contextlib
import dataclasses
import datetime as dt
import decimal
import enum
import fnmatch
import functools
import io
import json
import math
import re
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

import pendulum

from .configuration import conf
from .helpers import import_string, qualname

_CLASS = "__classname__"
_SURROGATE = re.compile("[\ud800-\udfff]")


def tag(name: str, data: Any, version: int = 1) -> dict[str, Any]:
    return {_CLASS: name, "__version__": version, "__data__": data}


def serialize(value: Any) -> Any:
    """Returns plain JSON data, or raises TypeError.

    As in Airflow 2, a tuple stays a tuple if it is outermost or within something else that JSON lacks, such as a set.
    """
    return _encode(value, tagged=isinstance(value, tuple))


def plain(value: Any) -> Any:
    """Is serialize, except that an outermost tuple becomes a list too."""
    return _encode(value, tagged=False)


def _encode(value: Any, tagged: bool = True) -> Any:
    """tagged tells whether the value is, or is within, something that JSON lacks."""
    if isinstance(value, enum.Enum):
        return _encode(value.value, tagged)
    if isinstance(value, str):
        return value if _is_utf8(value) else tag("builtins.str", value.encode(errors="surrogatepass").hex())
    if isinstance(value, float) and not math.isfinite(value):
        return tag("builtins.float", str(float(value)))
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray, memoryview)):
        items = [_encode(item, tagged) for item in value]
        return tag("builtins.tuple", items) if tagged and isinstance(value, tuple) else items
    if isinstance(value, Mapping):
        members = {_key(key, tagged): _encode(item, tagged) for key, item in value.items()}
        # Data, perhaps from a trigger, must not choose a class to build.
        if _CLASS in members or not all(map(_is_utf8, members)):
            return tag("builtins.dict", [[_encode(key), item] for key, item in members.items()])
        return members
    if isinstance(value, (set, frozenset)):
        return tag("builtins.set" if isinstance(value, set) else "builtins.frozenset", _encode(list(value)))
    if isinstance(value, (dt.date, dt.time, dt.timedelta, dt.tzinfo)):
        return _encode_time(value)
    if isinstance(value, decimal.Decimal):
        return tag("decimal.Decimal", _digits(value))
    if isinstance(value, uuid.UUID):
        return tag("uuid.UUID", str(value))
    return _encode_object(value)


def _is_utf8(text: str) -> bool:
    """A file's name that is not UTF-8 has lone surrogates, which no database takes."""
    return text.isascii() or not _SURROGATE.search(text)


def _key(key: Any, tagged: bool) -> str:
    if isinstance(key, enum.Enum):
        key = key.value
    if isinstance(key, str) or tagged:
        return str(key)
    data = plain(key)
    if isinstance(data, (list, dict)):
        raise TypeError(f"an XCom's keys must be text or numbers, not {type(key).__name__}")
    return json.dumps(data)


def _digits(number: decimal.Decimal) -> str:
    """Airflow passes a Decimal through an int or a float, so that 1.10 becomes 1.1. No other digit is lost here."""
    if not number.is_finite():
        return str(number)
    passed = str(int(number) if int(number.as_tuple().exponent) >= 0 else float(number))
    return passed if decimal.Decimal(passed) == number else str(number)


def _encode_time(value: dt.date | dt.time | dt.timedelta | dt.tzinfo) -> dict[str, Any]:
    if isinstance(value, dt.datetime):
        name = "pendulum.datetime.DateTime" if isinstance(value, pendulum.DateTime) else "datetime.datetime"
        data = {"iso": value.isoformat(), "tz": _zone_name(value.tzinfo)}
        return tag(name, {**data, "zoneinfo": True} if type(value.tzinfo) is ZoneInfo else data)
    if isinstance(value, (dt.date, dt.time)):
        return tag("datetime.date" if isinstance(value, dt.date) else "datetime.time", value.isoformat())
    if isinstance(value, dt.timedelta):
        return tag("datetime.timedelta", value.total_seconds())
    if zone := _zone_name(value):
        return tag("zoneinfo.ZoneInfo" if type(value) is ZoneInfo else "pendulum.tz.timezone.Timezone", zone)
    offset = value.utcoffset(None)
    if offset is None:
        raise TypeError(f"an XCom cannot hold a time zone of type {qualname(type(value))}: return its name")
    return tag("pendulum.tz.timezone.FixedTimezone", int(offset.total_seconds()) or "UTC")


def _zone_name(zone: dt.tzinfo | None) -> str | None:
    return getattr(zone, "key", None) or getattr(zone, "zone", None)  # The second is pytz's.


def _encode_object(value: Any) -> Any:
    kind = type(value)
    name = qualname(kind)
    if name.startswith("numpy.") and hasattr(value, "tolist"):
        return plain(value.tolist())
    if name in ("pandas.core.frame.DataFrame", "pandas.DataFrame"):
        return tag("pandas.core.frame.DataFrame", value.to_parquet().hex())
    if hasattr(kind, "serialize") and hasattr(kind, "deserialize"):
        data = value.serialize()
        return tag(name, _encode(data, isinstance(data, dict)), getattr(kind, "__version__", 0))
    if hasattr(kind, "model_dump"):
        return tag(name, value.model_dump(mode="json"))
    if dataclasses.is_dataclass(kind) and _is_allowed(name):
        # Airflow hands on the dataclasses within one as dicts. A class that it would not read at all keeps them.
        fields = {field.name for field in dataclasses.fields(kind) if field.init}
        return tag(name, _encode({key: item for key, item in dataclasses.asdict(value).items() if key in fields}))
    if dataclasses.is_dataclass(kind) or hasattr(kind, "__attrs_attrs__"):
        declared = getattr(kind, "__attrs_attrs__", None) or dataclasses.fields(kind)
        return tag(name, {field.name: _encode(getattr(value, field.name)) for field in declared if field.init})
    raise TypeError(f"an XCom cannot hold a value of type {name}: return JSON data, or store it and return where")


def _is_allowed(name: str) -> bool:
    """Tells whether the installation's settings let Airflow import a class to read an XCom."""
    globs = conf.get("core", "allowed_deserialization_classes", "").split()
    patterns = conf.get("core", "allowed_deserialization_classes_regexp", "").split()
    return any(fnmatch.fnmatch(name, glob) for glob in globs) or any(re.match(pattern, name) for pattern in patterns)


def _datetime(data: dict[str, Any]) -> dt.datetime:
    if "timestamp" in data:  # An Airflow 3 task has written it, and its zone begins with a name or an offset.
        return dt.datetime.fromtimestamp(data["timestamp"], pendulum.timezone(data["tz"][0]) if data["tz"] else None)
    moment = dt.datetime.fromisoformat(data["iso"])
    offset = moment.utcoffset()
    if offset is None:
        return moment
    if data.get("zoneinfo"):
        return moment.astimezone(ZoneInfo(data["tz"]))
    return moment.astimezone(pendulum.timezone(data["tz"] or int(offset.total_seconds()) or "UTC"))


def _members(items: list[Any]) -> Iterator[Any]:
    """Release 0.1.0 stored the tuples within a set as lists."""
    return (tuple(item) if isinstance(item, list) else item for item in items)


def _frame(data: str) -> Any:
    import pandas

    return pandas.read_parquet(io.BytesIO(bytes.fromhex(data)))


_READERS: dict[str, Callable[[Any], Any]] = {
    "builtins.dict": dict,
    "builtins.float": float,
    "builtins.frozenset": frozenset,
    "builtins.set": lambda items: set(_members(items)),
    "builtins.str": lambda digits: bytes.fromhex(digits).decode(errors="surrogatepass"),
    "builtins.tuple": tuple,
    "datetime.date": dt.date.fromisoformat,
    "datetime.datetime": _datetime,
    "datetime.time": dt.time.fromisoformat,
    "datetime.timedelta": lambda seconds: dt.timedelta(seconds=seconds),
    "decimal.Decimal": lambda number: decimal.Decimal(str(number)),
    "pandas.core.frame.DataFrame": _frame,
    "pendulum.date.Date": pendulum.Date.fromisoformat,
    "pendulum.datetime.DateTime": lambda data: pendulum.instance(_datetime(data)),
    "pendulum.tz.timezone.FixedTimezone": pendulum.timezone,
    "pendulum.tz.timezone.Timezone": pendulum.timezone,
    "uuid.UUID": uuid.UUID,
    "zoneinfo.ZoneInfo": ZoneInfo,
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
    kind: Any = _loaded_class(name) or (import_string(name) if _is_allowed(name) else None)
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
    """Imports nothing, so that reading a value runs no code that the DAG file or the settings have not asked for."""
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
