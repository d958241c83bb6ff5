"""Whatever becomes of the sources, a last task reports on them, provided that one has worked."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, TaskGroup, task


@task(trigger_rule="all_done_min_one_success")
def say(ti=None, run_id=None):
    return {
        "states": ti.get_task_states(ti.dag_id, task_group_id="sources", run_ids=[run_id]),
        "failed": ti.get_ti_count(ti.dag_id, task_ids=["sources.crm", "sources.shop"], run_ids=[run_id], states=["failed"]),
        "running_runs": ti.get_dr_count(ti.dag_id, states=["running"]),
    }


with DAG("run_report"):
    with TaskGroup("sources") as sources:
        crm, shop = BashOperator(task_id="crm", bash_command="exit 3"), BashOperator(task_id="shop", bash_command="true")
    ads = BashOperator(task_id="ads", bash_command="exit 99")
    sources >> say()
    [shop, ads] >> EmptyOperator(task_id="after_a_skip", trigger_rule="all_done_min_one_success")
    crm >> EmptyOperator(task_id="after_a_failure", trigger_rule="all_done_min_one_success")
    [crm, ads] >> EmptyOperator(task_id="page", trigger_rule="one_failed")
