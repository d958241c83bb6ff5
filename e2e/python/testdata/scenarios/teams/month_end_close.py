"""A controller starts the ledger's DAG, waits without a slot, and reads its result."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.models import XCom
from airflow.operators.trigger_dagrun import TriggerDagRunOperator

START = pendulum.datetime(2024, 1, 1, tz="UTC")

with DAG("month_end_close", schedule=None, start_date=START):

    @task
    def plan(dag_run=None, logical_date=None):
        return {"entity": dag_run.conf["entity"], "period": logical_date.format("YYYY-MM"), "days": logical_date.days_in_month}

    close = TriggerDagRunOperator(
        task_id="close_ledger",
        trigger_dag_id="month_end_close_ledger",
        trigger_run_id="close__{{ ds }}",
        logical_date="{{ logical_date }}",
        conf=plan(),
        wait_for_completion=True,
        deferrable=True,
        poke_interval=2,
    )

    @task
    def sign_off(ti=None):
        run_id = ti.xcom_pull(task_ids="close_ledger", key="trigger_run_id")
        return [run_id, XCom.get_one(dag_id="month_end_close_ledger", task_id="post", run_id=run_id, key="return_value")]

    close >> sign_off()

with DAG("month_end_close_ledger", schedule=None, start_date=START):

    @task
    def post(dag_run=None):
        return {"conf": dag_run.conf, "external": dag_run.external_trigger, "type": dag_run.run_type, "id": dag_run.run_id}

    post()
