"""An operator submits a job, and polls it by deferring again and again."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.configuration import conf
from airflow.decorators import task
from airflow.exceptions import AirflowException
from airflow.models import BaseOperator
from airflow.triggers.temporal import TimeDeltaTrigger


class BatchJobOperator(BaseOperator):
    template_fields = ("job_name",)

    def __init__(self, job_name, states, deferrable=conf.getboolean("operators", "default_deferrable", fallback=False), **kwargs):
        super().__init__(**kwargs)
        self.job_name, self.states, self.deferrable = job_name, states, deferrable

    def execute(self, context):
        if not self.deferrable:
            return f"{self.job_name} ran in place"
        self.wait(polls=0)

    def wait(self, polls):
        self.defer(trigger=TimeDeltaTrigger(timedelta(seconds=1)), method_name="poll", kwargs={"polls": polls}, timeout=timedelta(minutes=10))

    def poll(self, context, event=None, polls=0):
        state = self.states[polls]
        if state == "RUNNING":
            self.wait(polls + 1)
        if state == "FAILED":
            raise AirflowException(f"{self.job_name} failed")
        return {"job": self.job_name, "polls": polls + 1, "try": context["ti"].try_number, "event_is_time": isinstance(event, datetime)}


with DAG("batch_job_polling", schedule=None, start_date=datetime(2024, 1, 1)):
    score = BatchJobOperator(task_id="score", job_name="score-{{ ds_nodash }}", states=["RUNNING", "DONE"], deferrable=True)
    BatchJobOperator(task_id="backtest", job_name="backtest", states=["FAILED"], deferrable=True)
    BatchJobOperator(task_id="tiny", job_name="tiny-{{ ds }}", states=[])

    @task
    def register(result):
        return result["job"].upper()

    register(score.output)
