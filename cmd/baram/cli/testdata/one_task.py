"""The tasks that the tests of `baram tasks test` run. A test puts the imports of its Airflow before this text."""

import asyncio
import os
import pdb
import time
from datetime import datetime, timedelta


class Ping(BaseTrigger):
    def serialize(self):
        return "one_task.Ping", {}

    async def run(self):
        await asyncio.sleep(0)
        yield TriggerEvent("pong")


class Deferring(BaseOperator):
    def execute(self, context):
        self.defer(trigger=Ping(), method_name="resume")

    def resume(self, context, event):
        return event


class Killable(BaseOperator):
    def execute(self, context):
        breakpoint()
        time.sleep(600)

    def on_kill(self):
        print("on_kill has run")


def tell(name):
    return lambda context: print(name, "callback has run")


@dag(schedule="@daily", start_date=datetime(2026, 1, 1), params={"factor": 2}, on_failure_callback=tell("DAG"))
def flow():
    @task(multiple_outputs=True)
    def extract():
        raise RuntimeError("extract has run")

    @task
    def listing():
        raise RuntimeError("listing has run")

    @task(trigger_rule="all_failed", depends_on_past=True, pool="scarce", on_failure_callback=tell("failure"))
    def load(rows, params=None, ds=None, ti=None):
        print("loading for", ds, "in", os.environ.get("STAGE"), os.environ["AIRFLOW_TEST_MODE"])
        ti.xcom_push("source", ti.xcom_pull(task_ids="extract", key="source"))
        return {"total": (rows, rows * params["factor"])}

    @task
    def double(number):
        print("doubling", number)
        return 2 * number

    @task
    def total(numbers):
        return sum(numbers)

    @task_group
    def each(number):
        total.override(task_id="second")([double.override(task_id="first")(number), number])

    @task(retries=2, retry_delay=timedelta(0), on_retry_callback=tell("retry"), on_failure_callback=tell("failure"))
    def flaky():
        divisor = 0
        return 1 / divisor

    @task(execution_timeout=timedelta(seconds=2))
    def paused():
        answer = 41
        print("before the breakpoint")
        breakpoint()
        answer += 1
        return answer

    @task
    def traced():
        word = "traced"
        pdb.set_trace()
        return word

    load(extract()["rows"])
    numbers = listing()
    total(double.expand(number=numbers))
    each.expand(number=numbers)
    flaky(), paused(), traced()
    Deferring(task_id="deferring")
    Killable(task_id="killable", on_failure_callback=tell("failure"))


flow()
