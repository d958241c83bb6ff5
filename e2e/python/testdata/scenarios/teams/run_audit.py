"""A last task writes the audit row of its own run."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import DagRun
from airflow.operators.bash import BashOperator
from airflow.utils.state import DagRunState, State, TaskInstanceState

with DAG("run_audit", schedule=None, start_date=datetime(2024, 1, 1), description="Nightly copy", tags=["audit"]) as dag:
    copy = BashOperator(task_id="copy", bash_command="echo 42")
    index = BashOperator(task_id="index", bash_command="exit 1")
    vacuum = BashOperator(task_id="vacuum", bash_command="echo vacuumed")
    archive = BashOperator(task_id="archive", bash_command="exit 99")

    @task(trigger_rule="all_done")
    def audit(**context):
        run = context["dag_run"]
        copied = run.get_task_instance("copy")
        return {
            "states": {ti.task_id: ti.state for ti in run.get_task_instances()},
            "broken": sorted(ti.task_id for ti in run.get_task_instances(state=[State.FAILED, TaskInstanceState.UPSTREAM_FAILED])),
            "copy": [copied.operator, copied.try_number, copied.duration >= 0, copied.end_date >= copied.start_date, copied.xcom_pull(task_ids="copy")],
            "running": [r.run_id for r in DagRun.find(dag_id=run.dag_id, state=DagRunState.RUNNING)],
            "succeeded": len(DagRun.find(dag_id=run.dag_id, state=DagRunState.SUCCESS)),
            "description": context["dag"].description,
        }

    copy >> index >> vacuum
    copy >> archive
    [vacuum, archive] >> audit()
