"""Metrics pushed by several tasks, and gathered through the XCom model."""
from datetime import datetime

from airflow import DAG
from airflow.models import TaskInstance, XCom
from airflow.models.xcom_arg import XComArg
from airflow.operators.python import PythonOperator


def measure(rows, ti):
    ti.xcom_push(key="metric.rows", value=rows)
    ti.xcom_push(key="empty", value=None)


def collect(run_id, dag, ti, logical_date):
    rows = XCom.get_many(run_id=run_id, dag_ids=dag.dag_id, key="metric.rows")
    return {
        "all": sorted([row.task_id, row.map_index, row.value] for row in rows),
        "by_date": XCom.get_one(execution_date=logical_date, dag_id=dag.dag_id, task_id="header", key="metric.rows"),
        "some": list(ti.xcom_pull(task_ids="part", key="metric.rows", map_indexes=[2, 0])),
        "default": ti.xcom_pull(task_ids="header", key="absent", default="n/a"),
        "null": ti.xcom_pull(task_ids="header", key="empty", default="n/a"),
    }


def header_state(dag, run_id):
    return TaskInstance(dag.get_task("header"), run_id=run_id).current_state()


with DAG("metrics_collector", schedule=None, start_date=datetime(2024, 1, 1)):
    header = PythonOperator(task_id="header", python_callable=measure, op_args=[1])
    parts = PythonOperator.partial(task_id="part", python_callable=measure).expand(op_kwargs=[{"rows": n} for n in (10, 20, 30)])
    [header, parts] >> PythonOperator(task_id="collect", python_callable=collect)
    header >> PythonOperator(task_id="header_state", python_callable=header_state)
    PythonOperator(task_id="doubled", python_callable=lambda n: n * 2, op_args=[XComArg(header, key="metric.rows")])
