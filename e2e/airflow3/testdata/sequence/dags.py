from datetime import datetime, timedelta

import pendulum
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Asset, AssetAlias, Param, task, task_group
from airflow.timetables.interval import CronDataIntervalTimetable, DeltaDataIntervalTimetable

with DAG(
    "dags_full",
    dag_display_name="A full one",
    description="Has most settings",
    doc_md="""
        # Title

          Indented
    """,
    schedule="0 6 * * *",
    start_date=pendulum.datetime(2024, 1, 1, tz="Europe/Paris"),
    end_date=pendulum.datetime(2024, 2, 1, tz="Europe/Paris"),
    catchup=True,
    dagrun_timeout=timedelta(days=400, hours=2, seconds=3.5),
    max_active_runs=2,
    max_active_tasks=3,
    is_paused_upon_creation=True,
    render_template_as_native_obj=True,
    tags=["dags_money", "dags_daily"],
    params={"rows": Param(5, type="integer", minimum=1, description="How many"), "region": "eu"},
    default_args={"owner": "Ada"},
):

    @task(
        task_display_name="Extract",
        retries=2,
        retry_delay=timedelta(days=1, seconds=5),
        retry_exponential_backoff=1.5,
        execution_timeout=timedelta(minutes=2),
        params={"region": "us"},
        priority_weight=4,
        weight_rule="absolute",
        max_active_tis_per_dag=1,
        doc_md="Reads",
    )
    def extract() -> list[int]:
        return [1, 2]

    @task(trigger_rule="all_done", depends_on_past=True, pool="dags_missing", pool_slots=2, queue="slow")
    def load(item: int) -> None:
        print(item)

    @task_group
    def each(item: int) -> None:
        load.override(start_date=pendulum.datetime(2024, 1, 9), pool="default_pool")(item)

    load.expand(item=extract())
    each.expand(item=[1])

with DAG("dags_plain", tags=["dags_money"]):
    EmptyOperator(task_id="first", owner="bob, eve") >> BashOperator(
        task_id="second", bash_command="true", owner="bob, eve"
    )

with DAG("dags_run", dag_display_name="Zero work"):
    EmptyOperator(task_id="nothing")

orders = Asset(name="dags_orders", uri="x-dags://orders", group="shop")
with DAG("dags_assets", schedule=(orders & Asset.ref(name="dags_stock")) | AssetAlias("dags_alias")):
    EmptyOperator(task_id="nothing")

with DAG("dags_one_asset", schedule=orders):
    EmptyOperator(task_id="nothing")

SCHEDULES = {
    "once": "@once",
    "delta": timedelta(hours=36),
    "cron_interval": CronDataIntervalTimetable("@daily", "UTC"),
    "delta_interval": DeltaDataIntervalTimetable(timedelta(days=2)),
}
for day, (name, schedule) in enumerate(SCHEDULES.items(), start=1):
    with DAG(f"dags_timed_{name}", schedule=schedule, start_date=datetime(2024, 3, day), catchup=True):
        EmptyOperator(task_id="nothing")
