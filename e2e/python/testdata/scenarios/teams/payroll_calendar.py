"""Pay days come from a list, and reminders from a cron trigger."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.timetables.events import EventsTimetable
from airflow.timetables.trigger import CronTriggerTimetable

BERLIN = "Europe/Berlin"
PAY_DAYS = [pendulum.datetime(2024, 1, 31, 9, tz=BERLIN), pendulum.datetime(2024, 2, 28, 9, tz=BERLIN)]


@task
def dates(**context):
    return {name: context[name].in_timezone("UTC").isoformat() for name in ("logical_date", "data_interval_start", "data_interval_end")}


with DAG("payroll_calendar_pay", schedule=EventsTimetable(PAY_DAYS, description="Pay days"), start_date=pendulum.datetime(2024, 1, 1), catchup=True):
    dates()

with DAG(
    "payroll_calendar",
    schedule=CronTriggerTimetable("0 9 25 * *", timezone=BERLIN, interval=pendulum.duration(days=7)),
    start_date=pendulum.datetime(2024, 1, 1),
    end_date=pendulum.datetime(2024, 12, 31),
    catchup=False,
):

    @task
    def remind(window, dag=None):
        return f"Timesheets since {window['data_interval_start'][:10]} ({dag.timetable.summary})"

    remind(dates())
