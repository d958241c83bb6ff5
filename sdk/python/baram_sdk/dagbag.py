"""DagBag, for the unit test that nearly every folder of DAGs has: that its files import."""

from __future__ import annotations

import datetime as dt
import hashlib
import importlib.util
import os
import sys
import time
import traceback
import warnings
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from . import dagfiles, graph, policies
from .configuration import AIRFLOW_HOME, conf
from .dag import DAG, registered
from .exceptions import AirflowClusterPolicySkipDag, AirflowDagDuplicatedIdException, UnsupportedError
from .log import LoggingMixin
from .runtime import uploads
from .runtime.loading import dags_in
from .states import NOTSET
from .unsupported import DATABASE, database_method


class FileLoadStat(NamedTuple):
    file: str
    duration: dt.timedelta
    dag_num: int
    task_num: int
    dags: str
    warning_num: int


class DagBag(LoggingMixin):
    def __init__(
        self,
        dag_folder: str | os.PathLike[str] | None = None,
        include_examples: Any = NOTSET,
        safe_mode: Any = NOTSET,
        read_dags_from_db: bool = False,
        store_serialized_dags: bool | None = None,
        load_op_links: bool = True,
        collect_dags: bool = True,
    ) -> None:
        if uploads.root:
            raise UnsupportedError("DagBag works only in unit tests: a task learns of other DAGs from the REST API")
        if read_dags_from_db or store_serialized_dags:
            raise UnsupportedError(f"DagBag with read_dags_from_db {DATABASE}")
        self.dag_folder = dag_folder or conf.get("core", "dags_folder")
        self.dags: dict[str, DAG] = {}
        self.import_errors: dict[str, str] = {}
        self.captured_warnings: dict[str, tuple[str, ...]] = {}
        self.file_last_changed: dict[str, dt.datetime] = {}
        self.dagbag_stats: list[FileLoadStat] = []
        if safe_mode is NOTSET:
            safe_mode = conf.getboolean("core", "dag_discovery_safe_mode", fallback=True)
        if not policies.sources:
            policies.load([f"{AIRFLOW_HOME}/config"])
        if collect_dags:
            self.collect_dags(safe_mode=safe_mode)

    def collect_dags(
        self,
        dag_folder: str | os.PathLike[str] | None = None,
        only_if_updated: bool = True,
        include_examples: bool = False,
        safe_mode: bool = True,
    ) -> None:
        stats = []
        for file in dagfiles.list_py_file_paths(dag_folder or self.dag_folder, safe_mode):
            start = time.monotonic()
            dags = self.process_file(file, only_if_updated, safe_mode)
            stat = FileLoadStat(
                file=file.removeprefix(conf.get("core", "dags_folder")),
                duration=dt.timedelta(seconds=time.monotonic() - start),
                dag_num=len(dags),
                task_num=sum(len(dag.tasks) for dag in dags),
                dags=str([dag.dag_id for dag in dags]),
                warning_num=len(self.captured_warnings.get(file, ())),
            )
            stats.append(stat)
        self.dagbag_stats = sorted(stats, key=lambda stat: stat.duration, reverse=True)

    def process_file(self, filepath: Any, only_if_updated: bool = True, safe_mode: bool = True) -> list[DAG]:
        if filepath is None or not os.path.isfile(filepath):
            return []
        file = os.fspath(filepath)
        changed = dt.datetime.fromtimestamp(os.path.getmtime(file))
        if (only_if_updated and self.file_last_changed.get(file) == changed) or not dagfiles.might_contain_dag(
            file, safe_mode
        ):
            return []
        self.file_last_changed[file] = changed
        return [dag for dag in self._load(file) if self._accept(dag, file)]

    def _load(self, file: str) -> list[DAG]:
        registered.clear()
        try:
            with warnings.catch_warnings(record=True) as caught:
                module = _run(file)
        except Exception:
            self.import_errors[file] = traceback.format_exc(limit=-2)
            return []
        if caught:
            lines = (f"{one.filename}:{one.lineno}: {one.category.__name__}: {one.message}" for one in caught)
            self.captured_warnings[file] = tuple(lines)
        return dags_in(module)

    def _accept(self, dag: DAG, file: str) -> bool:
        dag.fileloc = file
        try:
            dag.validate()
            self.bag_dag(dag, dag)
        except AirflowClusterPolicySkipDag:
            return False
        except Exception as error:
            self.import_errors[file] = f"{type(error).__name__}: {error}"
            return False
        return True

    def bag_dag(self, dag: DAG, root_dag: DAG) -> None:
        for task in dag.tasks:
            task.set_xcomargs_dependencies()  # A field may have been assigned since the task was made.
        graph.check_cycle(dag)
        dag.resolve_template_files()
        policies.apply(dag)
        other = self.dags.get(dag.dag_id)
        if other and other.fileloc != dag.fileloc:
            message = f"Ignoring DAG {dag.dag_id} from {dag.fileloc} - also found in {other.fileloc}"
            raise AirflowDagDuplicatedIdException(message)
        self.dags[dag.dag_id] = dag

    @property
    def dag_ids(self) -> list[str]:
        return list(self.dags)

    def get_dag(self, dag_id: str, session: Any = None) -> DAG | None:
        return self.dags.get(dag_id)

    def size(self) -> int:
        return len(self.dags)

    def dagbag_report(self) -> str:
        lines = [f"{stat.file}: {stat.dags}, {stat.task_num} tasks, in {stat.duration}" for stat in self.dagbag_stats]
        return "\n".join([f"Number of DAGs: {self.size()}", *lines])

    collect_dags_from_db = database_method("collect_dags_from_db")
    sync_to_db = database_method("sync_to_db")


def _run(file: str) -> ModuleType:
    # As in Airflow, a DAG file can import from the folders of DAGs and of plugins.
    for setting in ("dags_folder", "plugins_folder"):
        if (folder := conf.get("core", setting)) not in sys.path:
            sys.path.append(folder)
    name = f"unusual_prefix_{hashlib.sha1(file.encode()).hexdigest()}_{Path(file).stem.replace('.', '_')}"
    loader = SourceFileLoader(name, file)
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
