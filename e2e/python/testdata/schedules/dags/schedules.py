from datetime import timedelta

import pendulum
import shifts
from airflow import DAG
from airflow.datasets import Dataset, DatasetAlias, expand_alias_to_datasets
from airflow.datasets.metadata import Metadata
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.sensors.external_task import ExternalTaskMarker
from airflow.timetables.datasets import DatasetOrTimeSchedule
from airflow.timetables.events import EventsTimetable
from airflow.timetables.trigger import CronTriggerTimetable
from dateutil.relativedelta import relativedelta


def day(month, number, tz="UTC"):
    return pendulum.datetime(2024, month, number, tz=tz)


def idle(dag_id, schedule, start_date=day(1, 1), end_date=None, **arguments):
    with DAG(dag_id, schedule=schedule, start_date=start_date, **arguments):
        EmptyOperator(task_id="idle", end_date=end_date)


with DAG("rota", schedule=shifts.Shifts(2), start_date=day(1, 1), end_date=day(1, 3), catchup=True):

    @task(task_id="next")
    def name_next(dag, dag_run):
        interval = dag.next_dagrun_info(dag.get_run_data_interval(dag_run), restricted=False).data_interval
        return f"{interval.start.date()} to {interval.end.date()}"

    name_next()

idle("weekdays", shifts.Weekdays("@daily", "America/New_York"), day(1, 5), day(1, 9), catchup=True)
idle("events", EventsTimetable([day(2, 1), day(1, 3, "Europe/Berlin")]), catchup=True)
idle("months", relativedelta(months=1), day(1, 31), day(3, 1), catchup=True)
at_six = CronTriggerTimetable("0 6 * * *", timezone="UTC", interval=timedelta(hours=2))
either = DatasetOrTimeSchedule(timetable=at_six, datasets=[Dataset("s3://lake/tick")])
idle("time_or_data", either, day(1, 1).add(hours=5), day(1, 2), catchup=True)

latest = pendulum.today("UTC").subtract(days=1500)
for dag_id, schedule in {"latest_of_delta": timedelta(days=1000), "latest_of_class": shifts.Shifts(1000)}.items():
    idle(dag_id, schedule, latest.subtract(days=5000), description=latest.to_date_string())
latest = pendulum.today("UTC").subtract(days=45)
idle("latest_of_many", shifts.Shifts(30), latest.subtract(days=30 * 250), description=latest.to_date_string())

orders, exports = Dataset("S3://me@lake/orders/", {"team": "sales"}), DatasetAlias("exports")
idle("by_uri", [Dataset("s3://lake/orders")])
with DAG("by_alias", schedule=[exports], start_date=day(1, 1)):
    task(task_id="expand")(lambda: [dataset.uri for dataset in expand_alias_to_datasets(exports)])()

with DAG("producer", schedule=None):

    @task(outlets=[orders, exports])
    def produce(outlet_events):
        yield Metadata("s3://lake/orders", {"rows": 7})
        for part in (1, 2):
            outlet_events[exports].add(Dataset("s3://lake/parts"), {"part": part})

    @task(outlets=[Dataset("s3://lake/ratio")])
    def not_a_number(outlet_events):
        outlet_events[Dataset("s3://lake/ratio")].extra = {"ratio": float("nan")}

    produce()
    not_a_number()

with DAG("weighed", schedule=None):
    BashOperator(
        task_id="fails", bash_command="false", retries=1, retry_delay=0, priority_weight=10, weight_rule=shifts.Fading()
    )

with DAG("parent", schedule=None):
    ExternalTaskMarker(task_id="marker", external_dag_id="child", external_task_id="wait")

with DAG("child", schedule=None):
    EmptyOperator(task_id="before") >> EmptyOperator(task_id="wait") >> EmptyOperator(task_id="after")
