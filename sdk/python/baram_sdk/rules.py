"""Airflow's rules for what a DAG file may say. They hold at an upload and in a team's own tests.

They do not hold in a task: its version has been accepted, perhaps by an earlier release, and must load.
"""

from __future__ import annotations

from collections.abc import Mapping

from . import server

# Set while a file is loaded for an upload.
uploading = False


def enforced() -> bool:
    return uploading or server.channel is None


def reject(error: Exception) -> None:
    if enforced():
        raise error


def check_types(owner: object, expected: Mapping[type, str]) -> None:
    """Takes for each type the names, apart by spaces, of the attributes that must have it or be None."""
    if not enforced():
        return
    for kind, names in expected.items():
        for name in names.split():
            value = getattr(owner, name, None)
            if value is not None and not isinstance(value, kind):
                found = type(value).__name__
                raise TypeError(f"{name!r} has an invalid type in {owner!r}: it takes {kind.__name__}, not {found}")
