from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("alone"):
    BashOperator(task_id="in_a_pod", queue="unserved", bash_command="echo {{ var.value.colour }} {{ dag_run.conf.word }}")
