"""A controller runs the same child twice, clearing it the second time."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import DagModel, Variable
from airflow.operators.trigger_dagrun import TriggerDagRunOperator

CHILD = "rerun_extract_child"

with DAG("rerun_extract", schedule=None, start_date=datetime(2024, 1, 1)):
    first, second = (
        TriggerDagRunOperator(
            task_id=name, trigger_dag_id=CHILD, trigger_run_id="extract_{{ ds_nodash }}", logical_date="{{ ds }}", reset_dag_run=True, wait_for_completion=True, poke_interval=2
        )
        for name in ("first", "second")
    )

    @task
    def verify(dag=None):
        model = DagModel.get_dagmodel(CHILD)
        return {"paused": model.is_paused, "passes": Variable.get("rerun_extract_passes"), "last": dag.get_last_dagrun(include_externally_triggered=True).run_id}

    first >> second >> verify()

with DAG(CHILD, schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def extract(ti=None, dag_run=None):
        passes = int(Variable.get("rerun_extract_passes", 0)) + 1
        Variable.set("rerun_extract_passes", passes)
        return {"passes": passes, "try": ti.try_number, "cleared": dag_run.clear_number}

    extract()
