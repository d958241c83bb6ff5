"""A cluster is deleted although one of its jobs fails."""
import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator

with DAG("ephemeral_cluster", schedule=None, start_date=pendulum.datetime(2024, 1, 1)):

    @task
    def create_cluster(ds_nodash=None):
        return f"etl-{ds_nodash}"

    @task
    def submit(cluster, job):
        if job == "sessionize":
            raise RuntimeError("executor lost")
        return f"{job} on {cluster}"

    @task
    def delete_cluster(cluster, **context):
        return {"deleted": cluster, "teardown": context["task"].is_teardown, "rule": context["task"].trigger_rule.value}

    cluster = create_cluster()
    with delete_cluster(cluster).as_teardown(setups=cluster):
        dedupe = submit.override(task_id="dedupe")(cluster, "dedupe")
        sessionize = submit.override(task_id="sessionize")(cluster, "sessionize")
        dedupe >> sessionize
    dedupe >> BashOperator(task_id="refresh_counts", bash_command="echo refreshed")
    sessionize >> BashOperator(task_id="refresh_funnels", bash_command="echo refreshed")
