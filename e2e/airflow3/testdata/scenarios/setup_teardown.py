"""A cluster is removed though its job fails, and a teardown that fails spoils its run only where the DAG says so."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, setup, task, teardown


@setup
def create_cluster():
    return "cluster-7"


@task
def job(cluster):
    raise RuntimeError(f"{cluster} ran out of memory")


@teardown
def say_removed(cluster):
    return f"removed {cluster}"


with DAG("setup_teardown"):
    cluster = create_cluster()
    job(cluster) >> say_removed(cluster)

for name, strict in (("lenient", False), ("strict", True)):
    with DAG(f"setup_teardown_{name}"):
        lock, unlock = EmptyOperator(task_id="lock"), BashOperator(task_id="unlock", bash_command="exit 1")
        lock >> EmptyOperator(task_id="work") >> unlock.as_teardown(setups=lock, on_failure_fail_dagrun=strict)
