"""Templates give Python objects rather than text."""
from datetime import datetime

from airflow import DAG
from airflow.operators.python import PythonOperator, ShortCircuitOperator


def describe(**values):
    return {name: [type(values[name]).__name__, str(values[name])] for name in ("ids", "threshold", "zip", "day", "label", "when", "missing")}


with DAG("native_payloads", schedule=None, start_date=datetime(2024, 1, 1), render_template_as_native_obj=True, params={"enabled": True}):
    gate = ShortCircuitOperator(task_id="enabled", python_callable=lambda flag: flag is True, op_args=["{{ params.enabled }}"])
    order = PythonOperator(task_id="order", python_callable=lambda ids: {"ids": sorted(ids)}, op_args=["{{ dag_run.conf.ids }}"])
    total = PythonOperator(task_id="total", python_callable=lambda ids: sum(ids), op_kwargs="{{ ti.xcom_pull(task_ids='order') }}")
    types = PythonOperator(
        task_id="types",
        python_callable=describe,
        op_kwargs={
            "ids": "{{ ti.xcom_pull('order')['ids'] }}",
            "threshold": "{{ dag_run.conf.threshold }}",
            "zip": "{{ dag_run.conf.zip }}",
            "day": "{{ ds_nodash }}",
            "label": "top {{ dag_run.conf.ids | length }}",
            "when": "{{ logical_date }}",
            "missing": "{{ dag_run.conf.get('other') }}",
        },
    )
    gate >> order >> [total, types]
