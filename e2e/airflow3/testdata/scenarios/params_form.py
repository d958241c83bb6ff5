"""Params are checked when a run is triggered, and reach templates as Python values."""

from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, Param, task

PARAMS = {
    "limit": Param(100, type="integer", minimum=1, maximum=1000),
    "mode": Param("append", enum=["append", "replace"]),
    "tables": Param(["orders"], type="array", items={"type": "string"}),
    "since": Param(None, type=["null", "string"], format="date"),
}


@task(params={"mode": "replace", "batch": 50})
def say_params(params=None):
    return dict(params)


with DAG("params_form", params=PARAMS, render_template_as_native_obj=True, user_defined_filters={"double": lambda n: 2 * n}):
    say_params()
    PythonOperator(
        task_id="say_native",
        python_callable=lambda *values: [[type(value).__name__, value] for value in values],
        op_args=["{{ params.limit | double }}", "{{ params.tables }}", "{{ params.since }}", "top {{ params.limit }}"],
    )
