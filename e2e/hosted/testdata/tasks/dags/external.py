import sys

from airflow.providers.standard.operators.python import ExternalPythonOperator
from airflow.sdk import DAG


def in_another_process():
    import structlog

    from airflow.sdk import Variable

    structlog.get_logger("child").warning("from the child", size=3)
    return Variable.get("colour")


with DAG("external"):
    ExternalPythonOperator(task_id="child", python=sys.executable, python_callable=in_another_process)
