"""Monthly windows that begin where the last successful run ended, although one run fails."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskSensor

with DAG("cdc_windows_monthly", schedule="@monthly", start_date=pendulum.datetime(2023, 11, 15), end_date=pendulum.datetime(2024, 2, 1), catchup=True, max_active_runs=1):

    @task
    def window(prev_data_interval_end_success=None, prev_start_date_success=None, data_interval_end=None, ti=None):
        before = ti.get_previous_ti()
        good = ti.get_previous_dagrun(state="success")
        return {
            "since": prev_data_interval_end_success.to_date_string() if prev_data_interval_end_success else "the beginning",
            "until": data_interval_end.to_date_string(),
            "first": not prev_start_date_success,
            "before": before and [before.run_id, before.state],
            "good": good and good.run_id,
        }

    window() >> BashOperator(task_id="apply", bash_command="test {{ data_interval_start.month }} -ne 1 && echo {{ prev_data_interval_start_success | ds or 'none' }}")

with DAG("cdc_windows", schedule=None, start_date=pendulum.datetime(2024, 1, 1)):
    ExternalTaskSensor(task_id="caught_up", external_dag_id="cdc_windows_monthly", mode="reschedule", poke_interval=5) >> EmptyOperator(task_id="go_live")
