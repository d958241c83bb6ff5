"""The context's outlet_events, through which a task adds to the events that its success will make."""

from __future__ import annotations

import copy
import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import datasets
from .datasets import Asset, DatasetAlias
from .helpers import as_list

__all__ = ["OutletEventAccessor", "OutletEventAccessors"]


@dataclasses.dataclass
class OutletEventAccessor:
    raw_key: Any
    extra: dict[str, Any] = dataclasses.field(default_factory=dict)
    dataset_alias_events: list[dict[str, Any]] = dataclasses.field(default_factory=list)

    def add(self, dataset: Asset | str, extra: dict[str, Any] | None = None) -> None:
        """Adds an event of a dataset to an alias. As in Airflow, it does nothing on the accessor of a dataset."""
        if isinstance(self.raw_key, Asset):
            return
        alias, uri = datasets.label(self.raw_key), datasets.label(dataset)
        self.dataset_alias_events.append({"source_alias_name": alias, "dest_dataset_uri": uri, "extra": extra or {}})


class OutletEventAccessors(Mapping[str, OutletEventAccessor]):
    """Takes a dataset or its URI, or an alias or its name, as the key. A task's outlets also answer to their names."""

    def __init__(self, outlets: Sequence[Any] = ()) -> None:
        self._outlets = outlets
        self._accessors: dict[str, OutletEventAccessor] = {}

    def __repr__(self) -> str:
        return f"OutletEventAccessors({self._accessors})"

    def __iter__(self) -> Iterator[str]:
        return iter(self._accessors)

    def __len__(self) -> int:
        return len(self._accessors)

    def __getitem__(self, key: Any) -> OutletEventAccessor:
        outlet = datasets.find(key, self._outlets)
        name = datasets.label(outlet) if outlet else datasets.extract_event_key(key)
        return self._accessors.setdefault(name, OutletEventAccessor(key))


def events_of(outlets: Any, accessors: OutletEventAccessors) -> list[dict[str, Any]]:
    """Returns what a task has added to the events of its outlets, as the server reads it."""
    events: list[dict[str, Any]] = []
    for outlet in as_list(outlets) if accessors else ():
        if isinstance(outlet, DatasetAlias):
            for added in accessors[outlet].dataset_alias_events:
                uri = added["dest_dataset_uri"]
                events.append({"alias": outlet.name, "uri": uri, "extra": _as_json(added["extra"], uri)})
        elif datasets.identify(outlet) and accessors[outlet].extra:
            extra = _as_json(accessors[outlet].extra, datasets.label(outlet))
            events.append({**datasets.identify(outlet), "extra": extra})
    return events


def snapshot(outlets: Any) -> list[Any]:
    """Copies a task's outlets, for changed to compare with."""
    kinds = (Asset, DatasetAlias, datasets.AssetName)
    return [copy.copy(outlet) for outlet in as_list(outlets) if isinstance(outlet, kinds)]


def changed(outlets: Any, before: list[Any]) -> list[dict[str, str]] | None:
    """Returns the keys of a task's outlets if it has changed them as it ran."""
    now = snapshot(outlets)
    if [vars(outlet) for outlet in now] == [vars(outlet) for outlet in before]:  # Spares the slow normalizing of URIs.
        return None
    keys = [datasets.identify(outlet) for outlet in now]
    return None if keys == [datasets.identify(outlet) for outlet in before] else keys


def _as_json(extra: Any, dataset: str) -> Any:
    subject = f"the extra of the event of the dataset {dataset}"
    if not isinstance(extra, dict):
        raise TypeError(f"{subject} must be a dict, not {type(extra).__name__}")

    def refuse(number: str) -> None:
        raise ValueError(f"{subject} has {number}, which JSON cannot hold: use None or text")

    try:
        text = json.dumps(extra)
    except TypeError as error:
        raise TypeError(f"{subject} must be JSON data: {error}") from None
    return json.loads(text, parse_constant=refuse)
