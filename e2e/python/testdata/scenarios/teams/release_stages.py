"""Stages wired with the helpers, and joins with the rarer trigger rules."""
from datetime import datetime

from airflow import DAG
from airflow.models.baseoperator import chain_linear
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator
from airflow.utils.helpers import chain, cross_downstream


def step(name, code=0, rule="all_success"):
    return BashOperator(task_id=name, bash_command=f"echo {name}; exit {code}", trigger_rule=rule)


def graph(dag):
    return {"roots": sorted(t.task_id for t in dag.roots), "edges": {t.task_id: sorted(t.downstream_task_ids) for t in dag.tasks}}


with DAG("release_stages", schedule=None, start_date=datetime(2024, 1, 1)):
    builds = [step("build_x86"), step("build_arm", 99)]
    tests = [step("unit", rule="none_failed_or_skipped"), step("licence", 1, rule="one_done")]
    strict, anyway = step("sign", rule="none_skipped"), step("notes", rule="dummy")
    chain_linear(builds, tests, strict)
    last = PythonOperator(task_id="graph", python_callable=graph, trigger_rule="all_done")
    cross_downstream(builds, [anyway])
    chain([strict, anyway], last)
