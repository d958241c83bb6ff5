"""The task that carries a clear into another DAG. It does nothing as it runs: the scheduler reads its fields."""

from __future__ import annotations

import datetime as dt
from typing import Any

from .basic import EmptyOperator


class ExternalTaskMarker(EmptyOperator):
    template_fields = ["external_dag_id", "external_task_id", "execution_date"]
    ui_color = "#4db7db"

    def __init__(
        self,
        *,
        external_dag_id: str,
        external_task_id: str,
        execution_date: str | dt.datetime | None = "{{ logical_date.isoformat() }}",
        recursion_depth: int = 10,
        logical_date: str | dt.datetime | None = None,
        **kwargs: Any,
    ) -> None:
        """logical_date is Airflow 3's name for execution_date."""
        super().__init__(**kwargs)
        date = logical_date or execution_date
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self.execution_date = date.isoformat() if isinstance(date, dt.datetime) else date
        self.recursion_depth = recursion_depth
