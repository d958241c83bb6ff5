"""Where Airflow 3 differs from Airflow 2."""

import datetime as dt

import airflow.sdk
from airflow.sdk import DAG, task

TWO_DAYS = dict(start_date=dt.datetime(2024, 3, 10), end_date=dt.datetime(2024, 3, 11, 12), catchup=True)

for dag_id, schedule in {"by_cron": "0 0 * * *", "by_delta": dt.timedelta(days=1)}.items():
    with DAG(dag_id, schedule=schedule, is_paused_upon_creation=False, **TWO_DAYS):

        @task
        def dates(ds, dag_run, data_interval_start, data_interval_end):
            return [ds, str(dag_run.run_after.date()), data_interval_start == data_interval_end]

        dates()

with DAG("model"):

    @task
    def lacking_names():
        sdk = __import__("airflow.sdk", fromlist=airflow.sdk.__all__)  # As `from airflow.sdk import …` does.
        return [name for name in sdk.__all__ if not hasattr(sdk, name)]

    rule = {"trigger_rule": "all_done_min_one_success"}
    fails = task(lambda: 1 / 0, task_id="fails")()
    [lacking_names(), fails] >> task(lambda: 1, task_id="after_one_success", **rule)()
    fails >> task(lambda: 1, task_id="after_none", **rule)()
