"""Puts an exception into words that name its cause, and finds the line of the upload that it came from."""

from __future__ import annotations

import re
import traceback
from typing import Any

from .. import aliases, providers
from ..exceptions import UnsupportedError
from . import uploads

_REMEDY = "add {} to requirements.txt, or install it for the interpreter that --python names"


def print_traceback(error: BaseException) -> None:
    """Leaves out this package's frames above the first one of the task's own code."""
    first = error.__traceback__
    while first and first.tb_frame.f_globals.get("__name__", "").startswith(("baram_sdk.", "importlib.")):
        first = first.tb_next
    traceback.print_exception(type(error), error, first)


def describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    if isinstance(error, SystemExit):
        return f"SystemExit: the code called exit({error.code!r})"
    if isinstance(error, ImportError) and (text := _describe_import(error)):
        return f"{type(error).__name__}: {text}"
    name = "UnsupportedError" if isinstance(error, UnsupportedError) else type(error).__name__
    return f"{name}: {error}".removesuffix(": ").replace(f"{uploads.root}/", "")


def _describe_import(error: ImportError) -> str | None:
    name = error.name or ""
    if not isinstance(error, ModuleNotFoundError):
        ours = name in aliases.MODULES or name in aliases.PACKAGES
        return f"{str(error).partition(' (')[0]}: Baram does not have this part of Airflow" if ours else None
    if not name.startswith("airflow."):
        return f"{error}: upload it with the DAG, or {_REMEDY.format('its package')}" if name else None
    # Python names only the first missing part of the path, and the line has all of it.
    lines = " ".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__))
    paths = [aliases.MOVED.get(path, path) for path in re.findall(r"airflow[\w.]+", lines)]
    wanted = next((path for path in reversed(paths) if path.startswith(name)), name)
    if not wanted.startswith("airflow.providers.") or wanted.startswith("airflow.providers.standard."):
        return f"No module named {wanted!r}: Baram does not have this part of Airflow"
    package = providers.package_of(wanted)
    if providers.is_installed(wanted):
        return f"No module named {wanted!r}: the installed version of {package} does not have it"
    return f"No module named {wanted!r}: {_REMEDY.format(package)}"


def locate(error: BaseException, file: str) -> dict[str, Any]:
    """Returns the problem, at the innermost place among the uploaded files."""
    problem: dict[str, Any] = {"file": file, "line": 0, "message": describe(error)}
    for frame, line in traceback.walk_tb(error.__traceback__):
        if uploads.is_uploaded(frame.f_code.co_filename):
            problem.update(file=uploads.relative(frame.f_code.co_filename), line=line)
    if isinstance(error, SyntaxError) and error.filename and uploads.is_uploaded(error.filename):
        problem.update(file=uploads.relative(error.filename), line=error.lineno or 0, column=max(error.offset or 0, 0))
    return problem
