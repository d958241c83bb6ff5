"""A schedule on New York's clock, run by hand just after the change to summer time."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.utils import timezone

NEW_YORK = pendulum.timezone("America/New_York")

with DAG(
    "store_opening_tz",
    schedule="30 8 * * MON-FRI",
    start_date=pendulum.datetime(2024, 1, 1, tz=NEW_YORK),
    end_date=pendulum.datetime(2024, 6, 1, tz=NEW_YORK),
    catchup=False,
):

    @task
    def interval(data_interval_start, data_interval_end, dag):
        return {
            "utc": [data_interval_start.isoformat(), data_interval_end.isoformat()],
            "hours": (data_interval_end - data_interval_start).in_hours(),
            "local": data_interval_end.in_timezone(dag.timezone).to_datetime_string(),
            "naive": timezone.make_naive(data_interval_start, NEW_YORK).isoformat(),
            "schedule": dag.schedule_interval,
        }

    label = BashOperator(task_id="label", bash_command="echo {{ data_interval_end.in_timezone('America/New_York').format('ddd DD MMM HH:mm zz') }}")
    epochs = BashOperator(task_id="epochs", bash_command="echo {{ data_interval_start.int_timestamp }} {{ data_interval_end | ts_nodash }} {{ ds }}")
    interval() >> [label, epochs]
