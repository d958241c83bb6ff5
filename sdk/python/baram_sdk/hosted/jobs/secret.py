"""Asks a secrets backend whose class needs Airflow 3, for the Go side."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...runtime import backends
from .. import secrets


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    return backends.answer(job, secrets.make_backend, loaded)
