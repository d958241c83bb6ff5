"""DagBag, for the unit test that nearly every folder of DAGs has: that its files import."""

from __future__ import annotations

import os
import runpy
import traceback
from pathlib import Path
from typing import Any

from . import server
from .configuration import conf
from .dag import DAG, registered
from .exceptions import UnsupportedError


class DagBag:
    def __init__(self, dag_folder: str | os.PathLike[str] | None = None, *_: Any, **__: Any) -> None:
        if server.channel:
            raise UnsupportedError("DagBag works only in unit tests: a task learns of other DAGs from the REST API")
        self.dag_folder = Path(dag_folder or conf.get("core", "dags_folder"))
        self.dags: dict[str, DAG] = {}
        self.import_errors: dict[str, str] = {}
        for path in [self.dag_folder] if self.dag_folder.is_file() else sorted(self.dag_folder.rglob("*.py")):
            source = path.read_bytes().lower()
            if b"airflow" in source and (b"dag" in source or b"asset" in source):
                self.process_file(str(path))

    def process_file(self, filepath: str, **_: Any) -> list[DAG]:
        registered.clear()
        try:
            names = runpy.run_path(filepath)
        except Exception:
            self.import_errors[filepath] = traceback.format_exc()
            return []
        found = {dag.dag_id: dag for dag in (*registered, *names.values()) if isinstance(dag, DAG)}
        self.dags.update(found)
        return list(found.values())

    @property
    def dag_ids(self) -> list[str]:
        return list(self.dags)

    def get_dag(self, dag_id: str) -> DAG | None:
        return self.dags.get(dag_id)

    def size(self) -> int:
        return len(self.dags)
