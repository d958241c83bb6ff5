"""Three days are caught up in order, each on the balance of the day before. A report waits for the last."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.models import DagRun
from airflow.sensors.external_task import ExternalTaskSensor

with DAG(
    "running_balance_daily",
    schedule="@daily",
    start_date=pendulum.datetime(2024, 3, 1, tz="UTC"),
    end_date=pendulum.datetime(2024, 3, 3, tz="UTC"),
    catchup=True,
    max_active_runs=1,
):

    @task(depends_on_past=True)
    def balance(ti=None, dag_run=None, data_interval_start=None, data_interval_end=None):
        before = ti.xcom_pull(task_ids="balance", key="closing", include_prior_dates=True) or 0
        ti.xcom_push("closing", before + data_interval_start.day * 10)
        previous = DagRun.get_previous_dagrun(dag_run)
        return {"run": dag_run.run_id, "until": str(data_interval_end), "previous": previous.run_id if previous else None}

    balance()

with DAG("running_balance", schedule=None, start_date=pendulum.datetime(2024, 1, 1, tz="UTC")):

    @task
    def statement(ti=None):
        return ti.xcom_pull(dag_id="running_balance_daily", task_ids="balance", key="closing", include_prior_dates=True)

    ExternalTaskSensor(task_id="wait", external_dag_id="running_balance_daily", external_task_id="balance", mode="reschedule", poke_interval=5, timeout=500) >> statement()
