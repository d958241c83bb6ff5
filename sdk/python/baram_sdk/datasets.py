"""Datasets, which Airflow 3 calls assets. Baram knows one by its URI alone."""

from __future__ import annotations

import dataclasses
import os
from typing import Any

from .exceptions import ONLY_IN_AIRFLOW_3, UnsupportedError


class BaseAsset:
    def __and__(self, other: BaseAsset) -> AssetAll:
        return AssetAll(self, other)

    def __or__(self, other: BaseAsset) -> AssetAny:
        return AssetAny(self, other)

    def condition(self) -> Any:
        """Returns the form that the document's schedule takes."""
        raise NotImplementedError


class Asset(BaseAsset):
    def __init__(
        self,
        name: str | None = None,
        uri: str | dict[str, Any] | None = None,
        *,
        extra: dict[str, Any] | None = None,
        group: str = "asset",
        watchers: list[Any] | None = None,
    ) -> None:
        if isinstance(uri, dict):  # Airflow 2's order is Dataset(uri, extra).
            uri, extra = None, uri
        if not (name or uri):
            raise TypeError("a dataset needs a URI or a name")
        if watchers:
            raise UnsupportedError("asset watchers are not supported: post a dataset event to the API instead")
        self.uri = str(uri or name)
        self.name = name or self.uri
        self.extra = extra or {}
        self.group = group

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Asset) and self.uri == other.uri

    def __hash__(self) -> int:
        return hash(self.uri)

    def __repr__(self) -> str:
        return f"Dataset(uri={self.uri!r})"

    def __fspath__(self) -> str:
        return self.uri

    def condition(self) -> Any:
        return self.uri

    def serialize(self) -> dict[str, Any]:
        return {"name": self.name, "uri": self.uri, "extra": self.extra}

    @classmethod
    def deserialize(cls, data: dict[str, Any], version: int) -> Asset:
        return Asset(**data)

    @classmethod
    def ref(cls, *, name: str | None = None, uri: str | None = None) -> Asset:
        return _Reference(name, uri)


class _Reference(Asset):
    """It lets a stored version load. Airflow 2 knows no names, so a new schedule on one would never start a run."""

    def condition(self) -> Any:
        raise UnsupportedError(f"Asset.ref is not supported: {ONLY_IN_AIRFLOW_3}")


@dataclasses.dataclass(frozen=True)
class AssetAlias(BaseAsset):
    name: str
    group: str = "asset"

    def condition(self) -> Any:
        raise UnsupportedError(f"a schedule on the dataset alias {self.name!r} is not supported: list the datasets")


class _Several(BaseAsset):
    word: str

    def __init__(self, *objects: BaseAsset) -> None:
        self.objects = objects

    def condition(self) -> Any:
        return {self.word: [part.condition() for part in self.objects]}


class AssetAll(_Several):
    word = "all"


class AssetAny(_Several):
    word = "any"


@dataclasses.dataclass
class Metadata:
    """What a task yields to attach an extra to the event of one of its outlets."""

    asset: Asset | str
    extra: dict[str, Any] = dataclasses.field(default_factory=dict)
    alias: Any = None


@dataclasses.dataclass
class OutletEvent:
    extra: dict[str, Any] = dataclasses.field(default_factory=dict)
    # For an alias, the extra of each dataset that the task updates through it.
    added: dict[str, dict[str, Any]] = dataclasses.field(default_factory=dict)

    def add(self, asset: Asset | str, extra: dict[str, Any] | None = None) -> None:
        self.added[os.fspath(asset)] = extra or {}


class InletEvents:
    def __getitem__(self, key: Any) -> Any:
        raise UnsupportedError("inlet_events is not supported: use triggering_dataset_events, or the REST API")


class ByDataset(dict[str, Any]):
    """A dict that takes a dataset or its URI, or an alias or its name, as the key, and makes what is missing."""

    def __init__(self, make: Any) -> None:
        super().__init__()
        self._make = make

    def __getitem__(self, key: Any) -> Any:
        return self.setdefault(key.name if isinstance(key, AssetAlias) else getattr(key, "uri", key), self._make())


Dataset = Asset
DatasetAlias = AssetAlias
DatasetAll = AssetAll
DatasetAny = AssetAny
