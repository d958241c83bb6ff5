"""One child run for each tenant, and a second trigger of a run that exists."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import DagRun
from airflow.operators.trigger_dagrun import TriggerDagRunOperator

CHILD = "tenant_fanout_child"

with DAG("tenant_fanout", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def tenants(logical_date=None):
        return [
            {"trigger_run_id": f"tenant_{name}", "conf": {"tenant": name}, "logical_date": logical_date.add(seconds=n).isoformat()}
            for n, name in enumerate(["oak", "elm"])
        ]

    start = TriggerDagRunOperator.partial(
        task_id="start", trigger_dag_id=CHILD, wait_for_completion=True, poke_interval=2, allowed_states=["success", "failed"], failed_states=[], max_active_tis_per_dag=1
    ).expand_kwargs(tenants())
    again = TriggerDagRunOperator(task_id="again", trigger_dag_id=CHILD, trigger_run_id="tenant_oak", logical_date="{{ ts }}", skip_when_already_exists=True)

    @task(trigger_rule="none_failed")
    def outcomes():
        return {run.conf["tenant"]: run.get_state() for run in DagRun.find(dag_id=CHILD)}

    start >> again >> outcomes()

with DAG(CHILD, schedule=None, start_date=datetime(2024, 1, 1), params={"tenant": ""}):

    @task
    def bill(tenant):
        if tenant == "elm":
            raise LookupError("no plan")
        return tenant.title()

    bill("{{ params.tenant }}")
