"""Puts an exception into words that name its cause, and finds the line of the upload that it came from."""

from __future__ import annotations

import traceback
from typing import Any

from .. import aliases
from ..exceptions import UnsupportedError
from . import packages, parsing


def print_traceback(error: BaseException) -> None:
    """Leaves out this package's frames above the first one of the task's own code."""
    first = error.__traceback__
    while first and first.tb_frame.f_globals.get("__name__", "").startswith(("baram_sdk.", "importlib.")):
        first = first.tb_next
    traceback.print_exception(type(error), error, first)


def describe(error: BaseException) -> str:
    if isinstance(error, ImportError) and (text := _describe_import(error)):
        return f"{type(error).__name__}: {text}"
    if cause := getattr(error, "_baram_cause", None):
        return f"{type(error).__name__}: {cause}"
    text = parsing.describe(error)
    return text.replace(type(error).__name__, "UnsupportedError", 1) if isinstance(error, UnsupportedError) else text


def _describe_import(error: ImportError) -> str | None:
    name = error.name or ""
    if not isinstance(error, ModuleNotFoundError):
        ours = name in aliases.MODULES or name in aliases.PACKAGES
        return f"{str(error).partition(' (')[0]}: {_lacks(name)}" if ours else None
    if not name.startswith("airflow."):
        return f"{error}: upload it with the DAG, or {packages.remedy('its package')}" if name else None
    lines = " ".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__))
    paths = [aliases.MOVED.get(path, path) for path in packages.paths_in(lines)]
    wanted = next((path for path in reversed(paths) if path.startswith(name)), name)
    if not wanted.startswith("airflow.providers.") or wanted.startswith("airflow.providers.standard."):
        return f"No module named {wanted!r}: {_lacks(wanted)}"
    return packages.missing_provider(wanted)


def _lacks(module: str) -> str:
    if module.startswith(("airflow.sdk", "airflow.providers.standard")):
        return "Baram does not have this part of Airflow for Airflow 2 files; for Airflow 3 files pass --airflow 3"
    return "Baram does not have this part of Airflow"


def locate(error: BaseException, file: str) -> dict[str, Any]:
    return parsing.locate(error, file, describe(error))
