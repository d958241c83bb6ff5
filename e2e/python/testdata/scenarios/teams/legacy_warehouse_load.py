"""Written for Airflow 1.10, and never touched since."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.models import BaseOperator
from airflow.operators.bash_operator import BashOperator
from airflow.operators.dummy_operator import DummyOperator
from airflow.operators.python_operator import PythonOperator
from airflow.utils.decorators import apply_defaults

default_args = {
    "owner": "dwh",
    "depends_on_past": False,
    "start_date": datetime(2024, 1, 1),
    "end_date": datetime(2024, 6, 1),
    "email": ["dwh@example.com"],
    "email_on_failure": False,
    "email_on_retry": False,
    "retries": 1,
    "retry_delay": timedelta(seconds=1),
}
dag = DAG("legacy_warehouse_load", default_args=default_args, schedule_interval="0 6 * * *", catchup=False, concurrency=4)


class StageOperator(BaseOperator):
    template_fields = ["partition"]
    ui_color = "#358140"

    @apply_defaults
    def __init__(self, table="", partition="", *args, **kwargs):
        super(StageOperator, self).__init__(*args, **kwargs)
        self.table = table
        self.partition = partition

    def execute(self, context):
        self.log.info("Staging %s", self.table)
        return "%s/%s" % (self.table, self.partition)


def window(ds, **kwargs):
    kwargs["task_instance"].xcom_push(key="staged", value=kwargs["ti"].xcom_pull(task_ids="stage"))
    return [ds, "{prev_ds}..{next_ds}".format(**kwargs), "dt=%s" % kwargs["yesterday_ds_nodash"], kwargs["execution_date"].isoformat(), kwargs["templates_dict"]["until"]]


start = DummyOperator(task_id="start", dag=dag)
stage = StageOperator(task_id="stage", table="events", partition="{{ execution_date.strftime('%Y/%m/%d') }}", dag=dag)
bounds = PythonOperator(task_id="window", python_callable=window, provide_context=True, templates_dict={"until": "{{ next_execution_date }}"}, dag=dag)
report = BashOperator(task_id="report", bash_command="echo {{ task_instance_key_str }} {{ tomorrow_ds }} {{ prev_execution_date }}", dag=dag)
start.set_downstream(stage)
bounds.set_upstream(stage)
bounds.set_downstream([report])
