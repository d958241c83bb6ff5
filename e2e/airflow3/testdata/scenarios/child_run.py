"""A parent starts a child, waits for it and reads its result. Starting the same run again is skipped."""

from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import DAG, task

with DAG("child_run_child"):

    @task
    def say(dag_run=None):
        return [dag_run.run_id, dag_run.conf]

    say()

with DAG("child_run"):
    CHILD = {"trigger_dag_id": "child_run_child", "trigger_run_id": "for_{{ run_id }}", "logical_date": None}
    start = TriggerDagRunOperator(task_id="start", conf={"parent": "{{ dag.dag_id }}"}, wait_for_completion=True, poke_interval=2, **CHILD)

    @task
    def say(ti=None):
        child = ti.xcom_pull(task_ids="start", key="trigger_run_id")
        return [ti.get_dagrun_state("child_run_child", child), ti.xcom_pull(dag_id="child_run_child", task_ids="say", run_id=child)]

    start >> [say(), TriggerDagRunOperator(task_id="again", skip_when_already_exists=True, **CHILD)]
