"""Errors that pass are retried with backoff, and those that do not fail at once."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.exceptions import AirflowException, AirflowFailException
from airflow.operators.python import PythonOperator

REPLIES = {"invoices": [429, 503, 200], "customers": [401], "refunds": [500, 500, 500, 500]}


def fetch(endpoint, ti):
    leftover = ti.xcom_pull(task_ids=ti.task_id, key="last_status")
    status = REPLIES[endpoint][ti.try_number - 1]
    ti.xcom_push("last_status", status)
    if status == 401:
        raise AirflowFailException("the token was revoked")
    if status != 200:
        raise AirflowException(f"HTTP {status}")
    return {"tries": ti.try_number, "leftover": leftover}


def status_page(ti, task):
    return {name: ti.xcom_pull(task_ids=name, key="last_status") for name in sorted(task.upstream_task_ids)}


with DAG("rate_limited_api", schedule=None, start_date=datetime(2024, 1, 1), dagrun_timeout=timedelta(hours=1)) as dag:
    fetches = [
        PythonOperator(
            task_id=f"fetch_{endpoint}",
            python_callable=fetch,
            op_kwargs={"endpoint": endpoint},
            retries=2,
            retry_delay=1,
            retry_exponential_backoff=True,
            max_retry_delay=timedelta(seconds=2),
        )
        for endpoint in REPLIES
    ]
    fetches >> PythonOperator(task_id="status_page", python_callable=status_page, trigger_rule="all_done")
    fetches >> PythonOperator(task_id="merge", python_callable=lambda: "merged")
