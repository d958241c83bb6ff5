"""A notifier class reports a run's failure and a task's success, and another DAG reads the messages."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.notifications.basenotifier import BaseNotifier
from airflow.operators.bash import BashOperator
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.base import PokeReturnValue


class BoardNotifier(BaseNotifier):
    template_fields = ("message",)

    def __init__(self, board, message):
        super().__init__()
        self.board, self.message = board, message

    def notify(self, context):
        Variable.set(f"dag_notifier_{self.board}", self.message)


with DAG(
    "dag_notifier_nightly",
    schedule=None,
    start_date=datetime(2024, 1, 1),
    on_failure_callback=BoardNotifier("run", "{{ dag.dag_id }} {{ run_id }} is {{ dag_run.state }}: {{ reason }}"),
):
    export = BashOperator(task_id="export", bash_command="echo 31", on_success_callback=BoardNotifier("task", "{{ ti.task_id }} wrote {{ ti.xcom_pull(ti.task_id) }} rows on {{ ds }}"))
    export >> BashOperator(task_id="upload", bash_command="exit 1")

with DAG("dag_notifier", schedule=None, start_date=datetime(2024, 1, 1)):

    @task.sensor(mode="reschedule", poke_interval=5, timeout=400)
    def read_boards():
        boards = {name: Variable.get(f"dag_notifier_{name}", None) for name in ("run", "task")}
        return PokeReturnValue(all(boards.values()), boards)

    TriggerDagRunOperator(task_id="start", trigger_dag_id="dag_notifier_nightly", trigger_run_id="nightly_1", execution_date="{{ ds }}") >> read_boards()
