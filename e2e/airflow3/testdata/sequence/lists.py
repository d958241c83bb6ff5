import datetime
import decimal
from typing import Any

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, TaskGroup, task

with DAG("lists_work", dag_display_name="Listed work"):

    @task(task_display_name="Gather values")
    def a_values() -> dict[str, Any]:
        return {"pair": (1, "a"), "price": decimal.Decimal("1.5"), "wait": datetime.timedelta(seconds=90), "plain": [True, None]}

    a_values()
    with TaskGroup("b_group"):
        BashOperator.partial(task_id="echo", map_index_template="{{ task.bash_command }}").expand(bash_command=["echo 9", "echo 7"])
    BashOperator(task_id="c_retry", bash_command="test {{ ti.try_number }} = 2", retries=1, retry_delay=0, queue="slow")

with DAG("lists_empty"):
    EmptyOperator(task_id="nothing")
