"""Finds the triggers that watch a DAG's assets: for its document, and again in the process that runs them."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import json
from collections.abc import Iterator
from typing import Any

from airflow.sdk.definitions.asset import Asset

from . import deferral

# Whoever may read a DAG sees the key, so a password among the arguments must be costly to guess from it.
_HASH_ROUNDS = 100_000


@dataclasses.dataclass
class Watcher:
    name: str
    uri: str
    classpath: str
    arguments: Any  # Serialized.

    @property
    def key(self) -> str:
        return _digest(self.classpath, json.dumps(self.arguments, sort_keys=True, default=str))

    def describe(self) -> dict[str, str]:
        """Returns a dag.Watcher."""
        return {"name": self.name, "uri": self.uri, "class": self.classpath, "key": self.key}

    def build(self) -> Any:
        return deferral.build_trigger(self.classpath, deferral.deserialize(self.arguments))


@functools.cache
def _digest(classpath: str, arguments: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", arguments.encode(), classpath.encode(), _HASH_ROUNDS).hex()


def of(dag: Any) -> list[Watcher]:
    lineage = [item for task in dag.tasks for item in (*(task.inlets or ()), *(task.outlets or ()))]
    found: list[Watcher] = []
    for asset in _assets_in([getattr(dag.timetable, "asset_condition", None), *lineage]):
        for declared in asset.watchers:
            classpath, arguments = declared.trigger.serialize()
            watcher = Watcher(declared.name, asset.uri, classpath, deferral.serialize(arguments))
            if watcher not in found:
                found.append(watcher)
    return found


def _assets_in(items: Any) -> Iterator[Any]:
    for item in items:
        if isinstance(item, Asset):
            yield item
        elif type(item).__name__ in ("AssetAll", "AssetAny"):
            yield from _assets_in(item.objects)


def find(dag: Any, name: str, key: str) -> Watcher:
    """Arguments that the file has read from elsewhere may have changed since its upload. The name then decides."""
    named = [watcher for watcher in of(dag) if watcher.name == name]
    if not named:
        raise LookupError(f"the file no longer declares the watcher {name!r}")
    return next((watcher for watcher in named if watcher.key == key), named[0])
