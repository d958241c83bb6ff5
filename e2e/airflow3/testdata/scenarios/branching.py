"""The trigger's conf picks a branch, a condition guards one task, and a short circuit spares the task that always reports."""

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Label, task


@task.branch
def choose(dag_run=None):
    return "full" if dag_run.conf.get("rebuild") else "incremental"


@task.run_if(lambda context: context["dag_run"].conf.get("notify", False))
@task
def notify():
    return "sent"


@task.short_circuit(ignore_downstream_trigger_rules=False)
def has_changes():
    return []


@task(trigger_rule="all_done")
def say(ti=None):
    return ti.xcom_pull(task_ids="choose", key="skipmixin_key")


with DAG("branching"):
    branch, join = choose(), EmptyOperator(task_id="join", trigger_rule="none_failed_min_one_success")
    branch >> Label("rebuild") >> EmptyOperator(task_id="full") >> EmptyOperator(task_id="vacuum") >> join
    branch >> EmptyOperator(task_id="incremental") >> join
    join >> notify()
    join >> has_changes() >> EmptyOperator(task_id="publish") >> say()
