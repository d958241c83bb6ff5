"""Dataset events, as a task reads those that started its run and those of its inlets."""

from __future__ import annotations

import functools
from collections import UserDict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import datasets, server
from .datasets import Asset, ByDataset, DatasetAlias
from .records import Record, classes, stored_time

if TYPE_CHECKING:
    from .dagrun import DagRun

_SOURCE = ("source_dag_id", "source_run_id", "source_task_id")
_COLUMNS = """
    id dataset_id dataset extra timestamp source_dag_id source_run_id source_task_id source_map_index source_aliases
    source_dag_run source_task_instance created_dagruns"""


class DatasetModel(Record, columns="id uri extra"):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, DatasetModel | Asset) and self.uri == other.uri

    def __hash__(self) -> int:
        return hash(self.uri)

    def __fspath__(self) -> Any:
        return self.uri

    def __repr__(self) -> str:
        return f"DatasetModel(uri={self.uri!r}, extra={self.extra!r})"


class DatasetEvent(Record, columns=_COLUMNS):
    @classmethod
    def _baram_from(cls, fields: Mapping[str, Any]) -> DatasetEvent:
        """Reads a protocol.DatasetEvent."""
        asset = fields.get("asset", {})
        dataset = DatasetModel._baram_of(
            id=asset.get("id"), uri=fields["uri"], name=asset.get("name", fields["uri"]), extra=asset.get("extra") or {}
        )
        event: DatasetEvent = cls._baram_of(
            **{name: fields.get(name) for name in _SOURCE},  # An event from the API has none.
            id=fields.get("id"),
            dataset=dataset,
            asset=dataset,
            dataset_id=dataset.id,
            extra=fields["extra"] or {},
            timestamp=stored_time(fields["timestamp"]),
            source_map_index=fields["source_map_index"],
            source_aliases=[DatasetAlias(name) for name in fields.get("source_aliases", ())],
        )
        return event

    @property
    def uri(self) -> Any:
        return self.dataset.uri

    def __repr__(self) -> str:
        names = ("id", "dataset_id", "extra", "source_task_id", "source_dag_id", "source_run_id", "source_map_index")
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in (*names, "source_aliases"))
        return f"DatasetEvent({shown})"

    def _load_source_dag_run(self) -> Any:
        runs = classes["DagRun"].find(self.source_dag_id, self.source_run_id) if self.source_run_id else []
        return runs[0] if runs else None

    def _load_source_task_instance(self) -> Any:
        source = (self.source_dag_id, self.source_run_id, self.source_task_id, self.source_map_index)
        return classes["TaskInstance"].get_task_instance(*source) if self.source_task_id else None

    def _load_created_dagruns(self) -> list[Any]:
        moment = self.timestamp.isoformat()
        events = server.call("asset_events", assets={"uri": self.uri, "after": moment, "before": moment}) or ()
        created = [run for event in events if event.get("id") == self.id for run in event.get("created_runs", ())]
        return [found for run in created for found in classes["DagRun"].find(run["dag_id"], run["run_id"])]


class TriggeringEvents(UserDict[Any, Any]):
    """The events that started a run, by dataset. As in Airflow, they are read only if the task looks at them."""

    def __init__(self, run: DagRun) -> None:
        self._run = run

    @functools.cached_property
    def data(self) -> ByDataset:  # type: ignore[override]
        events = ByDataset(list)
        for event in self._run.consumed_dataset_events:
            events[event.uri].append(event)
        return events

    def __getitem__(self, key: Any) -> Any:
        return self.data[key]

    def get(self, key: Any, default: Any = None) -> Any:
        return self.data.get(getattr(key, "uri", key), default)

    def copy(self) -> Any:
        return dict(self.data)

    __copy__ = copy


class _PastEvents(Sequence[DatasetEvent]):
    """The events of one inlet, oldest first. Taking the first or the latest few does not read the others."""

    def __init__(self, inlet: dict[str, str]) -> None:
        self._inlet = inlet

    def _read(self, **query: Any) -> list[DatasetEvent]:
        found = server.call("asset_events", assets={**self._inlet, **query})
        return [DatasetEvent._baram_from(fields) for fields in found or ()]

    @functools.cached_property
    def _all(self) -> list[DatasetEvent]:
        return self._read()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or "_all" in vars(self):
            return self._all[index]
        if index < 0:
            return self._read(descending=True, limit=-index)[-index - 1]
        return self._read(limit=index + 1)[index]

    def __iter__(self) -> Iterator[DatasetEvent]:
        return iter(self._all)

    def __bool__(self) -> bool:
        return bool(self._read(limit=1))

    def __len__(self) -> int:
        return len(self._all)


class InletEventsAccessors(Mapping[Any, _PastEvents]):
    """Gives the past events of an inlet, which is named by its object, its URI, its name or its position."""

    def __init__(self, inlets: list[Any], *, session: Any = None) -> None:
        self._inlets = inlets

    def __iter__(self) -> Iterator[Any]:
        return iter(self._inlets)

    def __len__(self) -> int:
        return len(self._inlets)

    def __getitem__(self, key: Any) -> _PastEvents:
        inlet = datasets.identify(self._inlets[key] if isinstance(key, int) else datasets.find(key, self._inlets))
        if not inlet:
            raise KeyError(f"{key!r} is not among the task's inlets")
        return _PastEvents(inlet)
