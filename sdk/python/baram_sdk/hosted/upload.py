"""Makes an upload the folder of DAGs, the plugins and the local settings of the Airflow in this process."""

from __future__ import annotations

import inspect
import json
import os
import sys
from typing import Any

from airflow import settings
from airflow.sdk.execution_time import xcom
from airflow.utils import file

from ..runtime import uploads
from . import startup

try:
    from airflow.dag_processing.dagbag import DagBag
except ImportError:  # Airflow 3.1 has it elsewhere.
    from airflow.models.dagbag import DagBag

__all__ = ["BUNDLE", "DagBag", "bundle_variables", "dag_bag", "enter", "replace"]

# The name that Airflow gives its own folder of DAGs.
BUNDLE = "dags-folder"

_name_module = file.get_unique_dag_module_name
_BASE_XCOM = xcom.XCom
# They differ between releases.
_BAG_ARGUMENTS = inspect.signature(DagBag.__init__).parameters


def enter(files: str, dag_file: str) -> None:
    dags = uploads.enter(files, dag_file)
    sys.path.append(f"{files}/config")
    settings.DAGS_FOLDER, settings.PLUGINS_FOLDER = dags, f"{files}/plugins"
    os.environ.update(bundle_variables(dags), AIRFLOW__CORE__PLUGINS_FOLDER=settings.PLUGINS_FOLDER)
    if not startup.has_home:  # Files find include/ and their other neighbours through it.
        os.environ["AIRFLOW_HOME"] = files
    if "airflow_local_settings" not in sys.modules:  # The machine's own come first.
        settings.import_local_settings()
    backend = xcom.resolve_xcom_backend()
    if backend is not _BASE_XCOM:
        replace("XCom", _BASE_XCOM, backend)


def bundle_variables(dags: str) -> dict[str, str]:
    """The settings by which a folder is Airflow's only bundle."""
    bundle = {"name": BUNDLE, "classpath": "airflow.dag_processing.bundles.local.LocalDagBundle", "kwargs": {}}
    return {"AIRFLOW__CORE__DAGS_FOLDER": dags, "AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST": json.dumps([bundle])}


def dag_bag(dag_file: str) -> Any:
    """Runs one file of the upload as Airflow does, with its cluster policies."""
    arguments = {
        "dag_folder": f"{uploads.root}/{dag_file}",
        "safe_mode": False,
        "load_op_links": False,
        "include_examples": False,
        "bundle_path": settings.DAGS_FOLDER,
        "bundle_name": BUNDLE,
    }
    return DagBag(**{name: value for name, value in arguments.items() if name in _BAG_ARGUMENTS})


def replace(name: str, old: object, new: object) -> None:
    """Rebinds a name in each of Airflow's modules that has imported it."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("airflow.") and getattr(module, "__dict__", {}).get(name) is old:
            setattr(module, name, new)


def _name_module_by_its_place(path: str) -> str:
    """The name is part of how an XCom names a class, and each runner keeps the upload in another folder."""
    return str(_name_module(uploads.relative(path) if uploads.is_uploaded(path) else path))


replace("get_unique_dag_module_name", _name_module, _name_module_by_its_place)
# Airflow would compare a task's executor with its own settings. It is Baram's that count.
sys.modules[DagBag.__module__]._validate_executor_fields = lambda *_: None  # type: ignore[attr-defined]
