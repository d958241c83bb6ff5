"""Errors whose text a callback may read, and which therefore begins as Airflow's does."""

from __future__ import annotations

from typing import TypeVar

E = TypeVar("E", bound=BaseException)


def with_cause(error: E, cause: str) -> E:
    """Adds the fuller words that Baram shows as the try's error."""
    vars(error)["_baram_cause"] = cause
    return error
