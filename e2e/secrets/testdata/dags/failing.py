from airflow import DAG
from airflow.decorators import task
from airflow.hooks.base import BaseHook
from airflow.models import Variable
from airflow.operators.bash import BashOperator

with DAG("failing", schedule=None):
    task(task_id="variable")(lambda: Variable.get("broken", default_var="default"))()
    task(task_id="connection")(lambda: BaseHook.get_connection("broken").host)()
    BashOperator(task_id="template", bash_command="echo {{ var.value.get('broken', 'default') }}")
