"""Airflow DAGs whose tasks defer."""

import datetime as dt

from either import DAG, BaseOperator, ExternalTaskSensor, FileSensor, TimeDeltaTrigger, TriggerDagRunOperator, task
from scripted import NOTES, Defers, Soon, note

from airflow.triggers.base import StartTriggerArgs

BRIEF, HOUR = dt.timedelta(seconds=2), dt.timedelta(hours=1)


class Starts(Defers):
    start_from_trigger = True
    start_trigger_args = StartTriggerArgs(trigger_cls="scripted.Scripted", trigger_kwargs={}, next_method="resume")

    def execute(self, context):
        raise AssertionError("it starts from its trigger")


with DAG("shares", schedule=None, max_active_tasks=1):
    Defers(task_id="a")
    Defers(task_id="b")
    task(lambda: 1, task_id="other", priority_weight=0)()

with DAG("ends", schedule=None):
    Defers(task_id="raises", does="raise")
    Defers(task_id="fails", does="fail")
    Defers(task_id="succeeds", does="succeed")
    Defers(task_id="calls_back", does="succeed", on_success_callback=lambda _: note("ends.calls_back.callback", "called"))
    Defers(task_id="times_out", wait=BRIEF)
    Defers(task_id="overruns", execution_timeout=2 * BRIEF)
    Defers(task_id="timer_ends", trigger=lambda: TimeDeltaTrigger(BRIEF, end_from_trigger=True))
    Defers(task_id="timer_times_out", trigger=lambda: TimeDeltaTrigger(HOUR), wait=BRIEF)
    Starts(task_id="starts")

for name in ("stopped", "restarted", "moved"):
    with DAG(name, schedule=None):
        Defers(task_id="a")

with DAG("free", schedule=None):
    Defers(task_id="timer", trigger=lambda: TimeDeltaTrigger(HOUR))
    ExternalTaskSensor(task_id="sensor", external_dag_id="awaited", external_task_id="work", deferrable=True, execution_date_fn=lambda date: date)
    TriggerDagRunOperator(
        task_id="parent", trigger_dag_id="awaited", logical_date="{{ logical_date }}", wait_for_completion=True, deferrable=True
    )

with DAG("file", schedule=None):
    FileSensor(task_id="sensor", filepath=str(NOTES / "file.in"), deferrable=True, poke_interval=0.1)


class Brief(BaseOperator):
    def execute(self, context):
        self.defer(trigger=Soon(), method_name="resume")

    def resume(self, context, event):
        note(f"brief.{context['run_id']}.resumed", context["ti"].try_number)


with DAG("brief", schedule=None):
    Brief(task_id="a", retries=100, retry_delay=dt.timedelta())
