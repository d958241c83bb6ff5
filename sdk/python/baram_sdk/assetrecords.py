"""What the common-compat provider imports along with Asset. Every provider's rule for URIs imports that provider."""

from __future__ import annotations

import dataclasses

from . import server
from .datasets import Dataset, DatasetAlias, label


@dataclasses.dataclass
class AssetDetails:
    id: str | None = None


@dataclasses.dataclass
class AssetAliasDetails:
    id: str | None = None


def expand_alias_to_datasets(alias: str | DatasetAlias) -> list[Dataset]:
    """Returns the datasets that tasks have updated through an alias."""
    found = server.find("assets", assets={"alias": label(alias)}) or ()
    return [Dataset.stored(asset["uri"], asset["extra"]) for asset in found]


expand_alias_to_assets = expand_alias_to_datasets
