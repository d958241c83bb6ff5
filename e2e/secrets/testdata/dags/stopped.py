import time

from airflow import DAG
from airflow.models import BaseOperator, Variable


class Job(BaseOperator):
    def execute(self, context):
        print("the job has started")
        time.sleep(3600)

    def on_kill(self):
        Variable.set("cancelled", Variable.get("stored"))
        Variable.delete("stored")


with DAG("stopped", schedule=None):
    Job(task_id="job")
