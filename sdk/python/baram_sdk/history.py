"""What Airflow's DAG and operators answer from its database."""

from __future__ import annotations

from .unsupported import database_method


class DagHistory:
    """The part of DAG that looks up its runs."""

    clear = database_method("clear")
    create_dagrun = database_method("create_dagrun")
    get_dagrun = database_method("get_dagrun")
    get_last_dagrun = database_method("get_last_dagrun")
    get_task_instances = database_method("get_task_instances")
