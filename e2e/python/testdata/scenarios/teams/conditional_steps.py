"""Steps that decide for themselves whether to run."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable


def note_skip(context):
    Variable.set("conditional_steps_skipped", context["task"].task_id)


with DAG("conditional_steps", schedule=None, start_date=datetime(2024, 1, 1)):

    @task.run_if(lambda context: context["logical_date"].day == 1)
    @task
    def monthly_rollup():
        return "rolled up"

    @task.run_if(lambda context: context["logical_date"].month == 1)
    @task
    def yearly_rollup():
        return "rolled up"

    @task.skip_if(lambda context: context["dag_run"].conf.get("skip_email"), skip_message="Asked not to")
    @task(on_skipped_callback=note_skip)
    def email():
        return "sent"

    @task.sensor(trigger_rule="all_skipped", poke_interval=1, timeout=60)
    def nothing_went_out():
        return Variable.get("conditional_steps_skipped", None) == "email"

    monthly_rollup()
    [yearly_rollup(), email()] >> nothing_went_out()
