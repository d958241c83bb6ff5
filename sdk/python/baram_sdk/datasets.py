"""Datasets, which Airflow 3 calls assets, and conditions on them. An Airflow 2 file knows one by its URI alone."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit, urlunsplit

from . import active, rules, uris
from .exceptions import ONLY_IN_AIRFLOW_3, UnsupportedError
from .uris import normalize_noop

__all__ = [
    "Asset",
    "AssetAlias",
    "AssetAll",
    "AssetAny",
    "BaseAsset",
    "BaseDataset",
    "Dataset",
    "DatasetAlias",
    "DatasetAll",
    "DatasetAny",
    "Metadata",
    "_sanitize_uri",
    "decode_dataset_condition",
    "encode_dataset_condition",
    "extract_event_key",
    "normalize_noop",
]


def _check_uri(uri: str) -> None:
    if rules.enforced() or active.current:  # A stored version must load, but what its tasks make is checked.
        uris.check(uri)


def _sanitize_uri(uri: str) -> str:
    _check_uri(uri)
    return uris.normalize(uri)


class BaseDataset:
    def __and__(self, other: BaseDataset) -> BaseDataset:
        return DatasetAll(self, other) if isinstance(other, BaseDataset) else NotImplemented

    def __or__(self, other: BaseDataset) -> BaseDataset:
        return DatasetAny(self, other) if isinstance(other, BaseDataset) else NotImplemented

    def as_expression(self) -> Any:
        raise NotImplementedError

    def evaluate(self, statuses: dict[str, bool]) -> bool:
        """Tells whether the condition is met, given by URI which datasets have been updated."""
        return False

    def iter_datasets(self) -> Iterator[tuple[str, Asset]]:
        return iter(())

    def iter_dataset_aliases(self) -> Iterator[DatasetAlias]:
        return iter(())


class NoDataset(BaseDataset):
    """The condition of a timetable that waits for no dataset."""

    def __bool__(self) -> bool:
        return False

    def as_expression(self) -> None:
        return None


class Asset(BaseDataset):
    """Has Airflow 3's arguments, and takes a URI as it is. Providers and the tasks of YAML DAGs use it."""

    uri: str
    extra: dict[str, Any] | None

    def __init__(
        self,
        name: str | None = None,
        uri: str | None = None,
        *,
        extra: dict[str, Any] | None = None,
        group: str = "asset",
        watchers: list[Any] | None = None,
    ) -> None:
        if not (name or uri):
            raise TypeError("a dataset needs a URI or a name")
        if watchers:
            raise UnsupportedError("asset watchers are not supported: post a dataset event to the API instead")
        self.uri = str(uri or name)
        self._name = name
        self.extra = extra or {}
        self.group = group

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Asset) and self.uri == other.uri

    def __hash__(self) -> int:
        return hash(self.uri)

    def __repr__(self) -> str:
        return f"Dataset(uri={self.uri!r}, extra={self.extra!r})"

    def __fspath__(self) -> str:
        return self.uri

    @property
    def name(self) -> str:
        return self._name or self.uri

    @property
    def normalized_uri(self) -> str | None:
        """The URI, if a provider knows its scheme and accepts it."""
        parts = urlsplit(self.uri)
        normalizer = uris.normalizer_of(parts.scheme)
        try:
            return urlunsplit(normalizer(parts)) if normalizer else None
        except ValueError:
            return None

    def as_expression(self) -> Any:
        return self.uri

    def evaluate(self, statuses: dict[str, bool]) -> bool:
        return statuses.get(self.uri, False)

    def iter_datasets(self) -> Iterator[tuple[str, Asset]]:
        yield self.uri, self

    def serialize(self) -> dict[str, Any]:
        return {"name": self._name, "uri": self.uri, "extra": self.extra}

    @classmethod
    def deserialize(cls, data: dict[str, Any], version: int) -> Asset:
        return cls(**data)

    @classmethod
    def ref(cls, *, name: str | None = None, uri: str | None = None) -> Asset:
        return _Reference(name, uri)


# The URIs that the running task's version has. One that release 0.1.0 stored has them as its file wrote them.
spelled_in_version: set[str] = set()


class Dataset(Asset):
    def __init__(
        self, uri: str = "", extra: dict[str, Any] | None = None, *, name: str | None = None, group: str = "asset"
    ) -> None:
        """name and group are Airflow 3's, and a version that release 0.1.0 stored may have them."""
        self._written = str(uri or name or "")
        _check_uri(self._written)
        self._name = name
        self.extra = extra
        self.group = group

    @functools.cached_property
    def uri(self) -> str:  # type: ignore[override]
        if self._written in spelled_in_version:
            return self._written
        # Looking for a provider's rule is slow, and most tasks never read the URIs of their file.
        return uris.normalize(self._written)

    @classmethod
    def stored(cls, uri: str, extra: dict[str, Any] | None = None) -> Dataset:
        """Returns a dataset that the server has. Its URI is neither refused nor changed."""
        dataset = cls("stored", extra)
        dataset.uri = uri
        return dataset


class _Reference(Asset):
    """It lets a stored version load. Airflow 2 knows no names, so a new schedule on one would never start a run."""


@dataclasses.dataclass(unsafe_hash=True)
class DatasetAlias(BaseDataset):
    name: str
    group: str = dataclasses.field(default="asset", repr=False, compare=False, kw_only=True)

    def as_expression(self) -> Any:
        return {"alias": self.name}

    def iter_dataset_aliases(self) -> Iterator[DatasetAlias]:
        yield self


class _Several(BaseDataset):
    word: str
    agg_func: Callable[[Iterable[bool]], bool]

    def __init__(self, *objects: BaseDataset) -> None:
        if not all(isinstance(part, BaseDataset) for part in objects):
            raise TypeError(f"{type(self).__name__} takes only datasets, aliases and conditions on them")
        self.objects = list(objects)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self.objects))})"

    def as_expression(self) -> Any:
        return {self.word: [part.as_expression() for part in self.objects]}

    def evaluate(self, statuses: dict[str, bool]) -> bool:
        return self.agg_func(part.evaluate(statuses) for part in self.objects)

    def iter_datasets(self) -> Iterator[tuple[str, Asset]]:
        first: dict[str, Asset] = {}
        for part in self.objects:
            for uri, dataset in part.iter_datasets():
                first.setdefault(uri, dataset)
        return iter(first.items())

    def iter_dataset_aliases(self) -> Iterator[DatasetAlias]:
        return (alias for part in self.objects for alias in part.iter_dataset_aliases())


class DatasetAll(_Several):
    word = "all"
    agg_func = staticmethod(all)

    def __and__(self, other: BaseDataset) -> BaseDataset:
        return DatasetAll(*self.objects, other) if isinstance(other, BaseDataset) else NotImplemented


class DatasetAny(_Several):
    word = "any"
    agg_func = staticmethod(any)

    def __or__(self, other: BaseDataset) -> BaseDataset:
        return DatasetAny(*self.objects, other) if isinstance(other, BaseDataset) else NotImplemented


def encode_dataset_condition(var: BaseDataset) -> dict[str, Any]:
    if isinstance(var, _Reference):
        raise UnsupportedError(f"Asset.ref is not supported: {ONLY_IN_AIRFLOW_3}")
    if isinstance(var, Asset):
        return {"__type": "dataset", "uri": var.uri, "extra": var.extra}
    if isinstance(var, DatasetAlias):
        return {"__type": "dataset_alias", "name": var.name}
    if isinstance(var, _Several):
        return {"__type": f"dataset_{var.word}", "objects": [encode_dataset_condition(part) for part in var.objects]}
    raise TypeError(f"{type(var).__name__} is no condition on datasets: use Dataset, DatasetAlias, & and |")


def decode_dataset_condition(var: dict[str, Any]) -> BaseDataset:
    if var["__type"] == "dataset":
        return Dataset.stored(var["uri"], var["extra"])
    if var["__type"] == "dataset_alias":
        return DatasetAlias(var["name"])
    several = DatasetAll if var["__type"] == "dataset_all" else DatasetAny
    return several(*map(decode_dataset_condition, var["objects"]))


def extract_event_key(value: str | Asset | DatasetAlias) -> str:
    if isinstance(value, DatasetAlias):
        return value.name
    return value.uri if isinstance(value, Asset) else _sanitize_uri(str(value))


class Metadata:
    """What a task yields to attach an extra to the event of one of its outlets."""

    def __init__(
        self,
        target: str | Asset = "",
        extra: dict[str, Any] | None = None,
        alias: DatasetAlias | str | None = None,
        *,
        asset: Asset | None = None,
    ) -> None:
        """asset is Airflow 3's name for target."""
        self.asset = asset or target
        self.uri = extract_event_key(self.asset)
        self.extra = {} if extra is None else extra
        self.alias = alias
        self.alias_name = alias.name if isinstance(alias, DatasetAlias) else alias

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Metadata):
            return NotImplemented
        return (self.uri, self.extra, self.alias_name) == (other.uri, other.extra, other.alias_name)

    def __repr__(self) -> str:
        return f"Metadata(uri={self.uri!r}, extra={self.extra!r}, alias_name={self.alias_name!r})"


@dataclasses.dataclass(frozen=True)
class AssetName:
    """A document's reference to whichever asset has a name."""

    name: str


def from_document(written: str | dict[str, Any]) -> Asset | DatasetAlias | AssetName:
    """Reads an inlet or outlet of a YAML task."""
    if isinstance(written, str):
        return Asset(written)
    if "alias" in written:
        return DatasetAlias(written["alias"])
    fields = written.get("ref", written)
    if "uri" not in fields:
        return AssetName(fields["name"])
    return Asset(fields.get("name"), fields["uri"], extra=fields.get("extra"))


def identify(asset: Any) -> dict[str, str]:
    """Returns the fields by which the server finds an inlet or outlet. An object for lineage has none."""
    if isinstance(asset, DatasetAlias):
        return {"alias": asset.name}
    if isinstance(asset, AssetName):
        return {"name": asset.name}
    return {"uri": asset.uri} if isinstance(asset, Asset) else {}


def label(key: Any) -> Any:
    """Returns the text that stands for a dataset or an alias. Any other key stands for itself."""
    return next(iter(identify(key).values()), key)


def _are_alike(one: Any, other: Any) -> bool:
    """Tells whether two labels differ at most in how they spell a URI."""
    are_texts = isinstance(one, str) and isinstance(other, str)
    return bool(one == other or (are_texts and uris.normalize(one) == uris.normalize(other)))


def find(key: Any, declared: Sequence[Any]) -> Any:
    """Returns the inlet or outlet that an object, a URI or a name means, or None."""
    assets, wanted = [asset for asset in declared if identify(asset)], label(key)
    matches = [asset for asset in assets if label(asset) == wanted]
    matches += [asset for asset in assets if asset.name == wanted]
    matches = matches or [asset for asset in assets if _are_alike(label(asset), wanted)]
    return matches[0] if matches else None


class ByDataset(dict[str, Any]):
    """A dict that takes a dataset or its URI, or an alias or its name, as the key, and makes what is missing."""

    def __init__(self, make: Any) -> None:
        super().__init__()
        self._make = make

    def __getitem__(self, key: Any) -> Any:
        wanted = label(key)
        if wanted not in self:
            wanted = next((known for known in self if _are_alike(known, wanted)), wanted)
        return self.setdefault(wanted, self._make())


AssetAlias = DatasetAlias
AssetAll = DatasetAll
AssetAny = DatasetAny
BaseAsset = BaseDataset
