"""DagModel: what the server knows of any DAG."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import queries, timezone
from .configuration import conf
from .dagrun import DagRun
from .exceptions import AirflowNotFoundException
from .records import Record, stored_time
from .timetables import DataInterval

_COLUMNS = """
    dag_id root_dag_id is_paused is_active is_subdag fileloc owners description tags last_parsed_time next_dagrun
    next_dagrun_data_interval_start next_dagrun_data_interval_end next_dagrun_create_after dag_display_name
    relative_fileloc"""


def get_last_dagrun(dag_id: str, session: Any, include_externally_triggered: bool = False) -> DagRun | None:
    external_trigger = None if include_externally_triggered else False
    return DagRun._baram_first(dag_id=dag_id, external_trigger=external_trigger, descending=True)


class DagTag(Record, columns="name dag_id"):
    def __repr__(self) -> Any:
        return self.name


class DagModel(Record, columns=_COLUMNS):
    @staticmethod
    def get_dagmodel(dag_id: str, session: Any = None) -> Any:
        try:
            fields = queries.ask("dag", dag_id=dag_id)
        except AirflowNotFoundException:
            return None
        return DagModel._baram_of(
            dag_id=dag_id,
            root_dag_id=None,
            is_subdag=False,
            is_paused=fields["is_paused"],
            is_active=fields["is_active"],
            dag_display_name=fields.get("display_name", dag_id),
            description=fields.get("description"),
            owners=", ".join(fields["owners"] or ()),
            tags=[DagTag._baram_of(name=name, dag_id=dag_id) for name in fields["tags"] or ()],
            relative_fileloc=Path(fields["fileloc"].removeprefix("dags/")),
            last_parsed_time=stored_time(fields.get("last_parsed_at")),
            next_dagrun=stored_time(fields["next_run"]),
            next_dagrun_data_interval_start=stored_time(fields["next_run"]),
            next_dagrun_data_interval_end=stored_time(fields.get("next_interval_end")),
            next_dagrun_create_after=stored_time(fields.get("next_run_after")),
        )

    @classmethod
    def get_current(cls, dag_id: str, session: Any = None) -> Any:
        return cls.get_dagmodel(dag_id)

    @staticmethod
    def get_paused_dag_ids(dag_ids: Iterable[str], session: Any = None) -> set[str]:
        models = map(DagModel.get_dagmodel, dag_ids)
        return {model.dag_id for model in models if model and model.is_paused}

    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    def _load_fileloc(self) -> Any:
        """Returns where the file is if it was uploaded together with the task's own."""
        return os.path.join(conf.get("core", "dags_folder"), self.relative_fileloc)

    @property
    def safe_dag_id(self) -> Any:
        return self.dag_id.replace(".", "__dot__")

    @property
    def next_dagrun_data_interval(self) -> DataInterval | None:
        start, end = self.next_dagrun_data_interval_start, self.next_dagrun_data_interval_end
        return DataInterval(start, end) if start and end else None

    @property
    def timezone(self) -> Any:
        return timezone.default_timezone()

    def get_is_paused(self, *, session: Any = None) -> Any:
        return self.is_paused

    def get_is_active(self, *, session: Any = None) -> Any:
        return self.is_active

    def get_last_dagrun(self, session: Any = None, include_externally_triggered: bool = False) -> DagRun | None:
        return get_last_dagrun(self.dag_id, session, include_externally_triggered)
