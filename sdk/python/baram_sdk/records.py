"""What the objects that stand for rows of Airflow's database have in common."""

from __future__ import annotations

import datetime as dt
import re
from typing import Any, ClassVar

import pendulum

from .log import LoggingMixin
from .unsupported import DATABASE, DatabaseModel, Refusal, refuse_methods

_GO_TIME = re.compile(r"(.{19})\.?(\d*)(.+)")

# The classes by name. Runs, task instances and events lead to each other in circles, which imports cannot.
classes: dict[str, Any] = {}


class StoredTime(dt.datetime):
    """A time as Airflow's database gives it: a datetime, so that a difference is a timedelta and prints as one.

    It also has pendulum's methods, as every date has in the templates that Go renders.
    """

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(pendulum.instance(self), name)

    def __repr__(self) -> str:
        return repr(self._plain())

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._plain().__reduce_ex__(protocol)

    def _plain(self) -> dt.datetime:
        return dt.datetime.combine(self.date(), self.timetz())


def parse_moment(text: str | None, kind: type[dt.datetime] = pendulum.DateTime) -> Any:
    if not text:
        return None
    # Go writes nanoseconds and Z, and pendulum.parse would take a fifth of a short task's time.
    seconds, fraction, zone = _GO_TIME.split(text)[1:4]
    whole = dt.datetime.fromisoformat(seconds + zone.replace("Z", "+00:00")).astimezone(dt.timezone.utc)
    return kind(*whole.timetuple()[:6], int(fraction.ljust(6, "0")[:6]), tzinfo=pendulum.UTC)


def stored_time(text: str | None) -> Any:
    return parse_moment(text, StoredTime)


class _RecordType(DatabaseModel):
    def __dir__(cls) -> list[str]:
        """Lists the columns too, for Mock(spec=TaskInstance)."""
        return sorted({*super().__dir__(), *cls._baram_columns})


class Record(LoggingMixin, metaclass=_RecordType):
    """An attribute NAME that is not set is made by the method _load_NAME, when it is first read."""

    _baram_columns: ClassVar[frozenset[str]] = frozenset()
    # The attributes that cannot be set, because Airflow would store the change.
    _baram_fixed: frozenset[str] = frozenset()

    def __init_subclass__(cls, columns: str = "") -> None:
        if columns:
            classes[cls.__name__] = cls
            cls._baram_columns = frozenset(columns.split())
            refuse_methods(cls, cls.__name__)

    def __init__(self, **columns: Any) -> None:
        """Makes a record that is only in memory, as a unit test does."""
        vars(self).update(columns)

    @classmethod
    def _baram_of(cls, **attributes: Any) -> Any:
        """Returns a record that has come from the server."""
        record = cls.__new__(cls)
        vars(record).update({"_baram_fixed": cls._baram_columns, **attributes})
        return record

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        load = getattr(type(self), f"_load_{name}", None)
        if load is None:
            raise Refusal(f"Baram does not have {type(self).__name__}.{name}")
        value = vars(self)[name] = load(self)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._baram_fixed:
            raise Refusal(f"setting {type(self).__name__}.{name} {DATABASE}")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._baram_columns})
