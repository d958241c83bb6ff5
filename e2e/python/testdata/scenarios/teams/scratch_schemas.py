"""Each group has its own scratch space, and one setup and one teardown fail."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import setup, task, task_group, teardown

with DAG("scratch_schemas", schedule=None, start_date=datetime(2024, 1, 1)):

    @task_group
    def sandbox(name, can_create=True, can_drop=True):
        @setup
        def create():
            if not can_create:
                raise PermissionError(name)
            return f"scratch_{name}"

        @task
        def transform(schema):
            return f"{schema}.result"

        @teardown(on_failure_fail_dagrun=False)
        def drop(schema):
            if not can_drop:
                raise TimeoutError(schema)
            return schema

        schema = create()
        transform(schema) >> drop(schema)

    @task
    def promote(task=None):
        return sorted(task.upstream_task_ids)

    sandbox.override(group_id="finance")("finance", can_drop=False) >> promote()
    sandbox.override(group_id="hr")("hr", can_create=False)
