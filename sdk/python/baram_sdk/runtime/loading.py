"""Runs an upload's DAG files."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
from types import ModuleType

from .. import policies
from ..configuration import conf
from ..dag import DAG, registered
from . import listeners, uploads

# How the name of a DAG file's module begins, as in Airflow.
MODULE_PREFIX = "unusual_prefix_"

policies.on_machine()  # The warm interpreter imports this module, so no fork has to look.


def enter(files: str, dag_file: str) -> None:
    conf.set("core", "dags_folder", uploads.enter(files, dag_file))
    conf.set("core", "plugins_folder", f"{files}/plugins")


def load_hooks() -> None:
    """Imports the installation's policies and listeners. Airflow has them before it runs any DAG file."""
    folders = [f"{uploads.root}/config", f"{uploads.root}/plugins"]
    if home := os.environ.get("AIRFLOW_HOME"):  # The machine's own local settings come first.
        folders = [f"{home}/config", f"{home}/plugins", *folders]
    folders = list(filter(os.path.isdir, folders))
    sys.path += [folder for folder in folders if folder not in sys.path]
    policies.load(folders)
    listeners.load()


def run_file(name: str) -> ModuleType:
    load_hooks()
    # The name is part of how an XCom names a class, so it depends only on the file's place in the upload.
    stem = os.path.basename(name).removesuffix(".py").replace(".", "_")
    module_name = f"{MODULE_PREFIX}{hashlib.sha256(name.encode()).hexdigest()[:12]}_{stem}"
    loader = uploads.Loader(module_name, f"{uploads.root}/{name}")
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
