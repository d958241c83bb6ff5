"""Puts an upload on the import path, and runs its DAG files."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from types import CodeType, ModuleType

from ..configuration import conf
from ..dag import DAG, registered

# Compiled code by path, which the warm interpreter collects for its forks. A version's files never change.
compiled: dict[str, CodeType] = {}
# The files that this process has had to compile itself.
uncached: list[str] = []

root = ""


class _Loader(SourceFileLoader):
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
    return FileFinder(path, (_Loader, SOURCE_SUFFIXES))


def enter(files: str, dag_file: str) -> None:
    """An upload is a folder of DAGs, or a project with dags/ and plugins/. As in Airflow, installed packages win."""
    global root
    root = os.environ["BARAM_FILES"] = files
    dags = f"{files}/dags" if dag_file.startswith("dags/") else files
    conf.set("core", "dags_folder", dags)
    conf.set("core", "plugins_folder", f"{files}/plugins")
    sys.path_hooks.insert(0, _finder)
    sys.path += dict.fromkeys([dags, files, f"{files}/plugins", os.path.dirname(f"{files}/{dag_file}")])


def run_file(name: str) -> ModuleType:
    # The name is part of how an XCom names a class, so it depends only on the file's place in the upload.
    stem = os.path.basename(name).removesuffix(".py").replace(".", "_")
    module_name = f"unusual_prefix_{hashlib.sha256(name.encode()).hexdigest()[:12]}_{stem}"
    loader = _Loader(module_name, f"{root}/{name}")
    spec = importlib.util.spec_from_file_location(
        module_name, loader.path, loader=loader, submodule_search_locations=None
    )
    assert spec
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def dags_in(module: ModuleType) -> list[DAG]:
    """Returns the DAGs that the module has made or named, each once, in that order."""
    # isinstance would ask a lazy proxy for its class, and so wake it.
    named = [value for value in vars(module).values() if issubclass(type(value), DAG)]
    return list({id(dag): dag for dag in (*registered, *named)}.values())
