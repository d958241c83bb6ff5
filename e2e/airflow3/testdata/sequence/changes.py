from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, TaskGroup

# These three stay paused, so their runs change only through the calls.
with DAG("changes_flow"):
    first = EmptyOperator(task_id="first")
    with TaskGroup("middle") as middle:
        EmptyOperator(task_id="one") >> EmptyOperator(task_id="two")
    first >> middle

with DAG("changes_tidy"):
    EmptyOperator(task_id="work") >> EmptyOperator(task_id="tidy").as_teardown()

with DAG("changes_mapped"):
    BashOperator.partial(task_id="left").expand(bash_command=["echo 0", "echo 1"])
    BashOperator.partial(task_id="right").expand(bash_command=["echo 0", "echo 1"])

with DAG("changes_slow"):
    BashOperator(task_id="sleep", bash_command="sleep 600")
