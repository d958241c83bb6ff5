"""XCom: storing and reading values, through the installation's XCom backend if it has one."""

from __future__ import annotations

import base64
import contextlib
import datetime as dt
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from . import queries, serde, server, shellguard
from .active import current, deferred_instance
from .configuration import conf
from .exceptions import AirflowException, UnsupportedError
from .helpers import import_string, is_container
from .records import Record, classes, stored_time
from .states import XCOM_RETURN_KEY
from .unsupported import DATABASE, Refusal

# A protocol.XCom, or a protocol.XComQuery.
Fields = dict[str, Any]

_COLUMNS = "dag_id run_id task_id map_index key value timestamp dag_run dag_run_id execution_date logical_date"
_DEFAULT_BACKENDS = ("", "airflow.models.xcom.BaseXCom", "airflow.sdk.execution_time.xcom.BaseXCom")
# How many bytes of values come with a listing.
_LISTED_BYTES = 16 << 10
# The tag of a backend's bytes that are not JSON.
_BYTES = "builtins.bytes"


class BaseXCom(Record, columns=_COLUMNS):
    """One XCom, and the base of backends, which override serialize_value, deserialize_value and purge."""

    def __repr__(self) -> str:
        index = f"[{self.map_index}]" if self.map_index >= 0 else ""
        return f'<XCom "{self.key}" ({self.task_id}{index} @ {self.run_id})>'

    def _load_value(self) -> Any:
        """As in Airflow, an XCom of get_many() shows what is stored, without asking the backend for what that means."""
        return serde.deserialize(_value_of(self.dag_id, self._baram_row))

    def _load_dag_run(self) -> Any:
        return classes["DagRun"]._baram_first(dag_id=self.dag_id, run_ids=[self.run_id])

    def _load_dag_run_id(self) -> Any:
        return self.dag_run.id

    def _load_execution_date(self) -> Any:
        return self.dag_run.execution_date

    _load_logical_date = _load_execution_date

    @staticmethod
    def serialize_value(
        value: Any,
        *,
        key: str | None = None,
        task_id: str | None = None,
        dag_id: str | None = None,
        run_id: str | None = None,
        map_index: int | None = None,
    ) -> Any:
        return json.dumps(serde.serialize(value)).encode()

    @staticmethod
    def deserialize_value(result: Any) -> Any:
        return None if result.value is None else serde.deserialize(json.loads(result.value.decode()))

    @staticmethod
    def _deserialize_value(result: Any, orm: bool) -> Any:
        return BaseXCom.deserialize_value(result)

    def orm_deserialize_value(self) -> Any:
        return BaseXCom.deserialize_value(self)

    @staticmethod
    def purge(xcom: Any, session: Any) -> None:
        """Lets a backend delete what it keeps for an XCom."""

    @classmethod
    def set(
        cls,
        key: str,
        value: Any,
        task_id: str,
        dag_id: str,
        execution_date: dt.datetime | None = None,
        session: Any = None,
        *,
        run_id: str | None = None,
        map_index: int = -1,
    ) -> None:
        run_id = _run_id_of(dag_id, run_id, execution_date)
        if server.channel is None:  # A team's test may push for any instance that it has made up.
            names = {"dag_id": dag_id, "run_id": run_id, "task_id": task_id, "map_index": map_index}
            queries.ask("set_xcom", **names, key=key, data=_encode(SimpleNamespace(**names), key, value))
            return
        ti = _own("set", dag_id, task_id, run_id, map_index)
        server.call("put_xcom", key=key, data=_encode(ti, key, value))

    @staticmethod
    def get_many(
        execution_date: dt.datetime | None = None,
        key: str | None = None,
        task_ids: str | Iterable[str] | None = None,
        dag_ids: str | Iterable[str] | None = None,
        map_indexes: int | Iterable[int] | None = None,
        include_prior_dates: bool = False,
        limit: int | None = None,
        session: Any = None,
        *,
        run_id: str | None = None,
    ) -> _Found:
        _check_one_of(run_id, execution_date)
        filters = {"key": key or "", "task_ids": queries.each(task_ids), "map_indexes": queries.each(map_indexes)}
        # A note of Baram's own, which is left out of the answer, could use up the server's limit where no key is given.
        query = {**filters, "newest": True, "limit": limit if key else None}
        scopes = _scopes(queries.each(dag_ids), run_id, execution_date, include_prior_dates)
        found = [_record(scope["dag_id"], row) for scope in scopes for row in listing({**query, **scope})]
        if len(scopes) > 1:
            found.sort(key=lambda xcom: (xcom.execution_date, xcom.timestamp), reverse=True)
        return _Found(found[: limit or None])

    @staticmethod
    def get_one(
        execution_date: dt.datetime | None = None,
        key: str | None = None,
        task_id: str | None = None,
        dag_id: str | None = None,
        include_prior_dates: bool = False,
        session: Any = None,
        *,
        run_id: str | None = None,
        map_index: int | None = None,
    ) -> Any:
        found = BaseXCom.get_many(
            execution_date, key, task_id, dag_id, map_index, include_prior_dates, 1, run_id=run_id
        )
        xcom = found.first()
        return None if xcom is None else read(xcom.dag_id, xcom._baram_row)

    @staticmethod
    def get_value(*, ti_key: Any, key: str | None = None, session: Any = None) -> Any:
        return BaseXCom.get_one(
            key=key, task_id=ti_key.task_id, dag_id=ti_key.dag_id, run_id=ti_key.run_id, map_index=ti_key.map_index
        )

    @classmethod
    def delete(cls, xcoms: Any, session: Any = None) -> None:
        for xcom in [xcoms] if isinstance(xcoms, BaseXCom) else list(xcoms):
            _own("delete", xcom.dag_id, xcom.task_id, xcom.run_id, xcom.map_index)
            _backend().purge(xcom, session)
            server.call("delete_xcom", key=xcom.key)

    @staticmethod
    def clear(
        execution_date: dt.datetime | None = None,
        dag_id: Any = None,
        task_id: Any = None,
        session: Any = None,
        *,
        run_id: str | None = None,
        map_index: int | None = None,
    ) -> None:
        run_id = _run_id_of(dag_id, run_id, execution_date)
        _own("clear", dag_id, task_id, run_id, -1 if map_index is None else map_index)
        BaseXCom.delete(BaseXCom.get_many(None, None, task_id, dag_id, map_index, run_id=run_id), session)


class XCom(BaseXCom):
    """In Airflow this name is the backend itself, which Baram imports only for a task that needs it."""

    @staticmethod
    def serialize_value(value: Any, **names: Any) -> Any:
        serialize = _backend().serialize_value
        # As in Airflow, a backend gets only those arguments that it names, unless it names them all.
        named = inspect.signature(serialize).parameters
        return serialize(value=value, **{name: given for name, given in names.items() if name in named})

    @staticmethod
    def deserialize_value(result: Any) -> Any:
        return _backend().deserialize_value(result)

    @staticmethod
    def purge(xcom: Any, session: Any) -> None:
        _backend().purge(xcom, session)


def has_backend() -> bool:
    return conf.get("core", "xcom_backend", "") not in _DEFAULT_BACKENDS


def resolve_xcom_backend() -> type[BaseXCom]:
    if not has_backend():
        return BaseXCom
    path = conf.get("core", "xcom_backend")
    try:
        backend = import_string(path)
    except ImportError as error:
        raise AirflowException(f"cannot import {path}, which [core] xcom_backend names: {error}") from error
    if not (isinstance(backend, type) and issubclass(backend, BaseXCom)):
        raise TypeError(f"{path}, which [core] xcom_backend names, is not a subclass of BaseXCom")
    return BaseXCom if backend is XCom else backend


def _backend() -> type[BaseXCom]:
    return resolve_xcom_backend() if current.is_of_dag_file else BaseXCom


def _encode(ti: Any, key: str, value: Any) -> Any:
    """Returns the JSON data that is stored for a value."""
    if _backend() is BaseXCom:
        return serde.serialize(value)
    if hasattr(type(value), "_baram_is_lazy"):
        value = list(value)
    names = {name: getattr(ti, name) for name in ("task_id", "dag_id", "run_id", "map_index")}
    stored = XCom.serialize_value(value, key=key, **names)
    if not isinstance(stored, bytes | bytearray | memoryview):
        raise TypeError(f"{_backend().__name__}.serialize_value must return bytes, not {type(stored).__name__}")
    with contextlib.suppress(ValueError):
        data = json.loads(bytes(stored))
        # JSON is stored as JSON, so that the API shows it, if reading it gives the backend the same bytes again.
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        if data is not None and _as_bytes(data) == stored:
            return data
    return serde.tag(_BYTES, base64.b64encode(stored).decode())


def _as_bytes(data: Any) -> bytes:
    if serde.is_tagged(data) and data["__classname__"] == _BYTES:
        return base64.b64decode(data["__data__"])
    return json.dumps(data).encode()


def decode(dag_id: str, row: Fields, data: Any) -> Any:
    backend = _backend()
    if backend is BaseXCom:
        return serde.deserialize(data)
    return backend.deserialize_value(_record(dag_id, row, value=_as_bytes(data)))


def _record(dag_id: str, row: Fields, **more: Any) -> Any:
    names = {name: row.get(name) for name in ("run_id", "task_id", "map_index", "key")}
    return XCom._baram_of(**names, **more, dag_id=dag_id, timestamp=stored_time(row.get("written_at")), _baram_row=row)


def _check_one_of(run_id: str | None, date: dt.datetime | None) -> None:
    if (run_id is None) == (date is None):
        raise ValueError("Exactly one of run_id or execution_date must be passed")


def _run_id_of(dag_id: str, run_id: str | None, date: dt.datetime | None) -> str | None:
    _check_one_of(run_id, date)
    if date is None:
        return run_id
    run = next(queries.runs(1, dag_id=dag_id, logical_dates=[queries.as_text(date)]), {})
    return run.get("run_id")


def _own(action: str, dag_id: str, task_id: str, run_id: str | None, map_index: int) -> Any:
    """Returns the running instance, which is the only one whose XComs can be changed."""
    ti = current.instance or deferred_instance.get()
    if ti is None or ti.key.primary != (dag_id, task_id, run_id, map_index):
        raise UnsupportedError(f"XCom.{action}, for any task instance but the one that is running, {DATABASE}")
    return ti


def _scopes(dag_ids: list[str] | None, run_id: str | None, date: dt.datetime | None, prior: bool) -> list[Fields]:
    """Returns, for each DAG, the part of a query that selects its runs."""
    if dag_ids is not None and run_id is not None and not prior:
        return [{"dag_id": dag_id, "run_id": run_id} for dag_id in dag_ids]
    if dag_ids is None and prior:
        raise UnsupportedError("XCom.get_one and get_many need a DAG's id with include_prior_dates: give one")
    if not prior or date is None:
        named = {"run_ids": [run_id]} if date is None else {"logical_dates": [queries.as_text(date)]}
        # As in Airflow, a run id gives its date whichever DAG has it.
        places = [{"any_dag": True}] if prior or dag_ids is None else [{"dag_id": dag_id} for dag_id in dag_ids]
        runs = [run for place in places for run in queries.runs(None, **place, **named)]
        if not prior:
            return [{"dag_id": run["dag_id"], "run_id": run["run_id"]} for run in runs]
        date = max((stored_time(run["logical_date"] or run["run_after"]) for run in runs), default=None)
    return [{"dag_id": dag_id, "before": queries.as_text(date)} for dag_id in dag_ids or () if date]


def listing(query: Fields) -> list[Fields]:
    """Returns the XComs of a query. All but a few small values are withheld."""
    if [] in query.values():
        return []
    # The server notes whose text a task has read by the first run of an answer, so each run's values are read apart.
    return queries.ask("xcoms", **query, max_bytes=1 if query.get("before") else _LISTED_BYTES) or []


def fetch(dag_id: str, rows: Sequence[Fields]) -> list[Any]:
    """Reads the stored values of some instances of one task."""
    first, indexes = rows[0], [row["map_index"] for row in rows]
    query = {"run_id": first.get("run_id"), "task_ids": [first["task_id"]], "key": first["key"], "map_indexes": indexes}
    found = {row["map_index"]: row["value"] for row in queries.ask("xcoms", dag_id=dag_id, **query) or ()}
    if len(found) < len(rows):
        raise AirflowException(f"the XCom {first['key']!r} of {first['task_id']} was deleted while this task read it")
    return [found[index] for index in indexes]


def _value_of(dag_id: str, row: Fields) -> Any:
    shellguard.other_runs.add((dag_id, row.get("run_id", "")))
    return fetch(dag_id, [row])[0] if row.get("withheld") else row["value"]


def read(dag_id: str, row: Fields) -> Any:
    return decode(dag_id, row, _value_of(dag_id, row))


class _Found:
    """What get_many() has found, with those methods of SQLAlchemy's Query that need no SQL."""

    def __init__(self, xcoms: list[XCom]) -> None:
        self._xcoms = xcoms

    def __getattr__(self, name: str) -> Any:
        raise Refusal(f"XCom.get_many(...).{name} {DATABASE}")

    def __iter__(self) -> Iterator[XCom]:
        return iter(self._xcoms)

    def __getitem__(self, index: Any) -> Any:
        return self._xcoms[index]

    def all(self) -> list[XCom]:
        return list(self._xcoms)

    def count(self) -> int:
        return len(self._xcoms)

    def limit(self, limit: int) -> _Found:
        return _Found(self._xcoms[:limit])

    def first(self) -> XCom | None:
        return next(iter(self._xcoms), None)

    def one_or_none(self) -> XCom | None:
        return self.one() if self._xcoms else None

    def one(self) -> XCom:
        if len(self._xcoms) != 1:
            raise AirflowException(f"one XCom was expected, and {len(self._xcoms)} were found")
        return self._xcoms[0]


def mapped_result(ti: Any, task_id: str, key: str, position: int) -> tuple[int, Any]:
    """Returns how many results a mapped task has, and the one at a position modulo that, for a task that expands."""
    found = server.call("mapped_result", value=task_id, key=key, index=position)
    row = {"run_id": ti.run_id, "task_id": task_id, "key": key, "value": found["value"]}
    return found["length"], read(ti.dag_id, row) if found["length"] else None


def of_result(ti: Any, value: Any, job: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, int]]:
    """Returns by key the data to store for what a task has returned, and the lengths that other tasks expand over."""
    if value is None or not ti.task.do_xcom_push:
        return {}, {}
    if job["kind"] == "function":  # The Go side splits a document's multiple_outputs.
        return {XCOM_RETURN_KEY: serde.plain(value)}, {}
    outputs = {}
    if ti.task.multiple_outputs:
        if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
            raise AirflowException(
                f"with multiple_outputs the result must be a dict with text keys, not {value!r:.100}"
            )
        outputs = dict(value)
    outputs[XCOM_RETURN_KEY] = value
    mapped = {key: _mappable(outputs[key]) for key in job["mapped_keys"] if key in outputs}
    stored = {key: _encode(ti, key, item) for key, item in {**outputs, **mapped}.items()}
    return stored, {key: len(items) for key, items in mapped.items()}


def _mappable(value: Any) -> Any:
    """A native task takes its item from a JSON list or object, so the value must not be wrapped in a tag."""
    if not is_container(value):
        raise TypeError(f"another task expands over this result, so it must be a list or a dict, not {value!r:.100}")
    return value if isinstance(value, Mapping) else list(value)


def purge_for_retry(ti: Any) -> None:
    """Has the backend delete what a failed try has pushed. Airflow does so as the next try starts."""
    if _backend().purge is not BaseXCom.purge:
        ti.clear_xcom_data()
