"""Datasets, which Airflow 3 calls assets. Baram knows one by its URI alone."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Sequence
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
        return {"alias": self.name}


@dataclasses.dataclass(frozen=True)
class AssetName:
    """A document's reference to whichever asset has a name."""

    name: str


def from_document(written: str | dict[str, Any]) -> Asset | AssetAlias | AssetName:
    """Reads an inlet or outlet of a YAML task."""
    if isinstance(written, str):
        return Asset(written)
    if "alias" in written:
        return AssetAlias(written["alias"])
    fields = written.get("ref", written)
    if "uri" not in fields:
        return AssetName(fields["name"])
    return Asset(fields.get("name"), fields["uri"], extra=fields.get("extra"))


def identify(asset: Any) -> dict[str, str]:
    """Returns the fields by which the server finds an inlet or outlet. An object for lineage has none."""
    if isinstance(asset, AssetAlias):
        return {"alias": asset.name}
    if isinstance(asset, AssetName):
        return {"name": asset.name}
    return {"uri": asset.uri} if isinstance(asset, Asset) else {}


def _label(key: Any) -> Any:
    return next(iter(identify(key).values()), key)


def find(key: Any, declared: Sequence[Any]) -> Any:
    """Returns the inlet or outlet that an object, a URI or a name means, or None."""
    assets = [asset for asset in declared if identify(asset)]
    matches = [asset for asset in assets if _label(asset) == _label(key)]
    matches += [asset for asset in assets if asset.name == _label(key)]
    return matches[0] if matches else None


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


class ByDataset(dict[str, Any]):
    """A dict that takes a dataset or its URI, or an alias or its name, as the key, and makes what is missing."""

    def __init__(self, make: Any, declared: Sequence[Any] = ()) -> None:
        super().__init__()
        self._make = make
        self._declared = declared

    def __getitem__(self, key: Any) -> Any:
        return self.setdefault(_label(find(key, self._declared) or key), self._make())


Dataset = Asset
DatasetAlias = AssetAlias
DatasetAll = AssetAll
DatasetAny = AssetAny
