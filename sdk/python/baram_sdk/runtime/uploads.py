"""Puts an upload on the import path. Both runtimes use it, so it imports nothing of either."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from types import CodeType

# Compiled code by path, which the warm interpreter collects for its forks. A version's files never change.
compiled: dict[str, CodeType] = {}
# The files that this process has had to compile itself.
uncached: list[str] = []

root = ""


class Loader(SourceFileLoader):
    """Leaves no __pycache__ among the uploaded files."""

    def get_code(self, fullname: str) -> CodeType:
        if self.path in compiled:
            return compiled[self.path]
        uncached.append(self.path)
        return compile_file(self.path)


def compile_file(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def is_uploaded(path: str | None) -> bool:
    return bool(root) and f"{path}/".startswith(f"{root}/")


def relative(path: str) -> str:
    return os.path.relpath(path, root)


def _finder(path: str) -> FileFinder:
    if not (is_uploaded(path) and os.path.isdir(path)):
        raise ImportError
    return FileFinder(path, (Loader, SOURCE_SUFFIXES))


def enter(files: str, dag_file: str) -> str:
    """Returns the folder of DAGs, which is the upload or its dags/. As in Airflow, installed packages win."""
    global root
    root = os.environ["BARAM_FILES"] = files
    dags = f"{files}/dags" if dag_file.startswith("dags/") else files
    sys.path_hooks.insert(0, _finder)
    sys.path += dict.fromkeys([dags, files, f"{files}/plugins", os.path.dirname(f"{files}/{dag_file}")])
    return dags
