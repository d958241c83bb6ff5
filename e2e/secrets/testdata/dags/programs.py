import shlex
import sys

from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

SCRIPT = """
from airflow.hooks.base import BaseHook
from airflow.models import Variable
import helper
Variable.set("from_program", helper.WORD)
print("secret:", BaseHook.get_connection("warehouse").password)
print(Variable.get("stored"))
"""
COMMAND = f"{sys.executable} -c {shlex.quote(SCRIPT)}"

with DAG("programs", schedule=None):
    BashOperator(task_id="own_variables", bash_command=COMMAND, env={"PYTHONPATH": "/nowhere"})
    BashOperator(task_id="in_python", bash_command=COMMAND, env={"A": "b"}, on_execute_callback=lambda context: None)

    @task.external_python(python=sys.executable, inherit_env=False)
    def elsewhere():
        from airflow.models import Variable

        return Variable.get("stored")

    elsewhere()

with DAG("command_line", schedule=None):
    BashOperator(task_id="command", bash_command=f"{sys.executable} -m airflow variables get stored")
    BashOperator(task_id="of_no_task", bash_command=f"BARAM_TASK_SOCKET=$(printf %026d 0):$(echo $BARAM_TASK_SOCKET | cut -d: -f2-) {COMMAND}")
