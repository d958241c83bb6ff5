"""Steps that run in another interpreter, with plain arguments."""
import sys
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import ExternalPythonOperator


def spread(values, day):
    import statistics

    return {"day": day, "median": statistics.median(values), "labels": virtualenv_string_args}  # noqa: F821


with DAG("isolated_scoring", schedule=None, start_date=datetime(2024, 1, 1)):
    scores = ExternalPythonOperator(
        task_id="scores", python=sys.executable, python_callable=spread, op_args=[[3, 9, 4]], op_kwargs={"day": "{{ ds }}"}, string_args=["v2"], expect_airflow=False
    )

    @task.branch_external_python(python=sys.executable, expect_airflow=False)
    def drifted(stats):
        return "retrain" if stats["median"] > 3 else "keep"

    @task.external_python(python=sys.executable, expect_airflow=False, skip_on_exit_code=3, env_vars={"GPU_COUNT": "0"})
    def retrain():
        import os
        import sys

        if os.environ["GPU_COUNT"] == "0":
            sys.exit(3)

    drifted(scores.output) >> [retrain(), EmptyOperator(task_id="keep")]
