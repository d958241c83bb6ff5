import datetime as dt

from own_triggers import Scripted

from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.providers.standard.triggers.temporal import TimeDeltaTrigger
from airflow.sdk import DAG, BaseOperator, PokeReturnValue, task

DAY = dt.datetime(2024, 3, 10, tzinfo=dt.timezone.utc)


class Defers(BaseOperator):
    def __init__(self, trigger, wait=None, **kwargs):
        super().__init__(**kwargs)
        self.trigger, self.wait = trigger, wait
        self.state = "new"

    def execute(self, context):
        self.state = "executed"
        context["ti"].xcom_push("before", "kept")
        self.defer(trigger=self.trigger(), method_name="resume", kwargs={"day": DAY}, timeout=self.wait)

    def resume(self, context, event, day):
        shown = type(event).__name__.lower() if isinstance(event, dt.datetime) else event
        return repr([shown, day.date().isoformat(), self.state, context["ti"].xcom_pull(key="before")])


class Trigger(TriggerDagRunOperator):
    """A subclass always runs in Python."""


class Sensor(ExternalTaskSensor):
    pass


with DAG("waiting"):
    Defers(task_id="fires", trigger=lambda: Scripted("fire"))
    Defers(task_id="raises", trigger=lambda: Scripted("raise"))
    Defers(task_id="skips", trigger=lambda: Scripted("skip"))
    Defers(task_id="too_slow", trigger=lambda: Scripted("hang"), wait=dt.timedelta(seconds=0.1))
    Defers(task_id="until", trigger=lambda: TimeDeltaTrigger(dt.timedelta(seconds=2)))

    @task.sensor(mode="reschedule", poke_interval=0.1)
    def pokes(ti, task_reschedule_count, **context):
        seen = [task_reschedule_count, ti.xcom_pull(key="poked"), ti.get_first_reschedule_date({"task_reschedule_count": 1}) is None]
        ti.xcom_push("poked", True)
        return PokeReturnValue(task_reschedule_count == 2, seen)

    pokes()

with DAG("sleeping"):
    Defers(task_id="for_a_day", trigger=lambda: TimeDeltaTrigger(dt.timedelta(days=1)))

with DAG("child"):
    task(lambda dag_run: [dag_run.conf, dag_run.logical_date is None], task_id="work")()

with DAG("parent"):
    start = dict(trigger_dag_id="child", poke_interval=0.1, wait_for_completion=True)
    dated = Trigger(task_id="dated", trigger_run_id="dated", logical_date="{{ logical_date }}", conf={"n": 1.0}, **start)
    dated >> Trigger(task_id="again", trigger_run_id="dated", skip_when_already_exists=True, **start)
    Trigger(task_id="deferred", trigger_run_id="undated", logical_date=None, deferrable=True, **start)
    Sensor(task_id="sensor", external_dag_id="child", external_task_id="work", poke_interval=0.1)
    Trigger(task_id="missing", trigger_dag_id="no_such_dag")
