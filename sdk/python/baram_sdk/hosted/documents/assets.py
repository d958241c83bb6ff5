"""Assets, and conditions on them, as a document writes them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from airflow.sdk.definitions.asset import Asset, AssetAlias, AssetRef

from ...runtime import parsing

try:
    from airflow.serialization.encoders import encode_asset_like
except ImportError:  # Airflow 3.1 has it elsewhere.
    from airflow.serialization.serialized_objects import encode_asset_condition as encode_asset_like


def condition(timetable: Any) -> dict[str, Any] | None:
    """Returns what must be updated for a timetable to start a run, if anything."""
    wanted = getattr(timetable, "asset_condition", None)
    if wanted is None or type(wanted).__name__.endswith("NullAsset"):
        return None
    written = _write(encode_asset_like(wanted))
    return None if written in ({"all": []}, {"any": []}) else written


def among(lineage: Iterable[Any]) -> list[dict[str, Any]] | None:
    """Returns a task's inlets or outlets, without the other objects that they may have for lineage."""
    assets = (item for item in lineage or () if isinstance(item, Asset | AssetAlias | AssetRef))
    return [_write(encode_asset_like(asset)) for asset in assets] or None


def _write(encoded: dict[str, Any]) -> dict[str, Any]:
    kind = getattr(encoded["__type"], "value", encoded["__type"])
    if kind in ("asset_all", "asset_any"):
        return {kind.removeprefix("asset_"): [_write(part) for part in encoded["objects"]]}
    if kind == "asset_ref":
        return {"ref": {key: encoded[key] for key in ("name", "uri") if key in encoded}}
    if kind == "asset_alias":
        return {"alias": encoded["name"], "group": encoded["group"]}
    return {**{key: encoded[key] for key in ("name", "uri", "group")}, "extra": parsing.plain(encoded["extra"])}
