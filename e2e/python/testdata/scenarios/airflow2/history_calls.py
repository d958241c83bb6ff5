"""The read-only calls on Airflow's database. The parent starts three runs of the child, and then looks at them."""
import datetime as dt

import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowFailException
from airflow.models import DagModel, DagRun, TaskInstance, XCom
from airflow.models.dag import get_last_dagrun
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.utils.session import create_session, provide_session
from airflow.utils.state import DagRunState, State

CHILD = "history_calls_child"


def day(number):
    return pendulum.datetime(2024, 2, number)


def ids(runs):
    return [run.run_id for run in runs]


def brief(instances):
    return sorted(f"{ti.run_id} {ti.task_id} {ti.map_index} {ti.state} {ti.try_number}" for ti in instances)


with DAG(CHILD, schedule=None, start_date=dt.datetime(2024, 1, 1), tags=["b", "a"], description="The child") as child:

    @task
    def load(ti=None, dag_run=None):
        ti.xcom_push("rows", dag_run.conf["rows"])
        if dag_run.conf["rows"] == 0:
            raise AirflowFailException("no rows")
        return dag_run.run_id

    @task(retries=1, retry_delay=0)
    def part(number, ti=None):
        if number == 1 and ti.try_number == 1:
            raise ValueError("once")
        return number * 10

    @task(trigger_rule="all_success")
    def past(ti=None, dag_run=None, **context):
        before, good = ti.get_previous_ti(), ti.get_previous_ti(state=DagRunState.SUCCESS)
        previous = DagRun.get_previous_dagrun(dag_run)
        return {
            "ti": before and [before.run_id, before.state, before.try_number],
            "good": good and good.run_id,
            "date": repr(ti.get_previous_execution_date(state="success")),
            "has_start": ti.get_previous_start_date(state="success") is not None,
            "run": previous and [previous.run_id, previous.state, previous.conf],
            "scheduled": DagRun.get_previous_scheduled_dagrun(dag_run.id),
            "key": repr(context["prev_execution_date_success"] + dt.timedelta()) if good else None,
            "latest_rows": ti.xcom_pull("load", key="rows", include_prior_dates=True),
            "all_rows": sorted(ti.xcom_pull(["load"], key="rows", include_prior_dates=True)),
        }

    load() >> part.expand(number=[0, 1]) >> past()


@provide_session
def last_run(dag_id, session=None):
    return get_last_dagrun(dag_id, session, include_externally_triggered=True).run_id


with DAG("history_calls", schedule=None, start_date=dt.datetime(2024, 1, 1)):

    @task
    def runs():
        second = child.get_dagrun(execution_date=day(2))
        with create_session() as session:
            failed = ids(DagRun.find(dag_id=CHILD, state=State.FAILED, session=session))
        return {
            "all": ids(DagRun.find(dag_id=CHILD)),
            "failed": failed,
            "several": ids(DagRun.find(dag_id=["history_calls", CHILD], execution_start_date=day(3))),
            "anywhere": ids(DagRun.find(run_id="history_one")),
            "dates": ids(DagRun.find(CHILD, execution_date=[day(3), day(1)])),
            "none": [ids(DagRun.find(CHILD, run_id=[])), ids(DagRun.find("history_calls_unknown"))],
            "until": ids(DagRun.find(CHILD, execution_end_date=day(2), no_backfills=True, external_trigger=True)),
            "types": [len(DagRun.find(CHILD, run_type=name)) for name in ("manual", "scheduled")],
            "between": sorted(ids(child.get_dagruns_between(day(2), day(3)))),
            "second": [second.run_id, second.conf, repr([second.state, second.run_type]), repr(second.execution_date)],
            "took": type(second.end_date - second.start_date).__name__,
            "last": [child.get_last_dagrun(), last_run(CHILD), str(child.get_latest_execution_date())],
            "active": [child.get_active_runs(), DagRun.active_runs_of_dags([CHILD, "history_calls"])],
            "missing": child.get_dagrun(run_id="nothing"),
        }

    @task
    def instances(ti=None, dag_run=None):
        first = child.get_dagrun(run_id="history_one")
        retried = first.get_task_instance("part", map_index=1)
        made = TaskInstance(child.get_task("load"), execution_date=day(2))
        before = [made.state, made.try_number, made.current_state()]
        made.refresh_from_db()
        return {
            "first": brief(first.get_task_instances()),
            "unmapped": first.get_task_instance("part"),
            "retried": [repr(retried), retried.max_tries, retried.pool, retried.operator_name, retried.priority_weight],
            "times": retried.queued_dttm <= retried.start_date < retried.end_date and retried.duration > 0,
            "failed": brief(child.get_task_instances(day(1), day(3), state=[State.FAILED])),
            "recent": brief(child.get_task_instances()),
            "before": len(child.get_task_instances_before(day(3), 1)),
            "count": DAG.get_num_task_instances(CHILD, task_ids=["load"], states=["success"]),
            "made": [*before, made.state, made.try_number, made.run_id, made.xcom_pull("load", key="rows")],
            "by_id": TaskInstance(child.get_task("load"), run_id="history_three").current_state(),
            "own": [ti.current_state(), dag_run.get_task_instance("instances").try_number, ti.queued_dttm <= ti.start_date],
        }

    @task
    def xcoms(ti=None):
        one = {"dag_id": CHILD, "task_id": "load"}
        many = XCom.get_many(run_id="history_one", dag_ids=CHILD, task_ids="part")
        key = TaskInstance(child.get_task("part"), run_id="history_one", map_index=1).key
        return {
            "by_id": XCom.get_one(run_id="history_three", key="rows", **one),
            "by_date": XCom.get_one(execution_date=day(1), key="rows", **one),
            "newest": XCom.get_one(run_id="history_one", **one),
            "prior": XCom.get_one(execution_date=day(2), key="return_value", include_prior_dates=True, **one),
            "absent": XCom.get_one(run_id="history_two", key="return_value", **one),
            "value": XCom.get_value(ti_key=key, key="return_value"),
            "many": [many.count(), sorted([x.map_index, x.key, x.value, str(x.execution_date)] for x in many)],
            "pulled": ti.xcom_pull("load", dag_id=CHILD, include_prior_dates=True),
        }

    @task
    def models():
        with create_session() as session:
            model = DagModel.get_dagmodel(CHILD, session=session)
            tags = sorted(tag.name for tag in model.tags)
        return [
            [model.is_paused, model.is_active, model.owners, model.description, tags],
            [model.next_dagrun, model.get_last_dagrun(include_externally_triggered=True).run_id],
            [DagModel.get_current("history_calls_unknown"), child.get_is_paused(), child.has_dag_runs()],
        ]

    previous = []
    for number, (name, rows) in enumerate({"one": 5, "two": 0, "three": 7}.items(), 1):
        start = TriggerDagRunOperator(
            task_id=name,
            trigger_dag_id=CHILD,
            trigger_run_id=f"history_{name}",
            logical_date=day(number),
            conf={"rows": rows},
            wait_for_completion=True,
            deferrable=True,
            poke_interval=1,
            allowed_states=["success" if rows else "failed"],
            failed_states=["failed" if rows else "success"],
        )
        previous = previous >> start
    previous >> [runs(), instances(), xcoms(), models()]
