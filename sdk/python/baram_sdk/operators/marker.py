"""The task that carries a clear into another DAG."""

from __future__ import annotations

from typing import Any

from .basic import EmptyOperator


class ExternalTaskMarker(EmptyOperator):
    def __init__(
        self,
        *,
        external_dag_id: str,
        external_task_id: str,
        execution_date: Any = None,
        logical_date: Any = None,
        recursion_depth: int = 10,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self._baram_ignored.append("external_task_id (a clear does not reach into another DAG)")
