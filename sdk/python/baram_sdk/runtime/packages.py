"""Says which package a missing module would come from."""

from __future__ import annotations

import os
import re
import sys


def remedy(package: str) -> str:
    return f"add {package} to requirements.txt, or install it for the interpreter that --python names"


def paths_in(source: str) -> list[str]:
    """Python names only the first missing part of a module's path, and the line that imports it has all of it."""
    return re.findall(r"airflow[\w.]+", source)


def missing_provider(module: str) -> str:
    package = package_of(module)
    if is_installed(module):
        return f"No module named {module!r}: the installed version of {package} does not have it"
    return f"No module named {module!r}: {remedy(package)}"


def _name_parts(module: str) -> list[str]:
    parts = module.split(".")[2:]
    return parts[: 2 if parts[0] in ("apache", "atlassian", "cncf", "common", "dbt", "microsoft") else 1]


def package_of(module: str) -> str:
    """Returns the name under which the provider that holds a module is installed."""
    return "-".join(["apache-airflow-providers", *_name_parts(module)]).replace("_", "-")


def is_installed(module: str) -> bool:
    """Tells whether the provider that would hold a module is there, without the time that importing it takes."""
    return any(os.path.isdir(os.path.join(entry, "airflow", "providers", *_name_parts(module))) for entry in sys.path)
