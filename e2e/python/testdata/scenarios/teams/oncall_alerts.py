"""The alerts that callbacks would post, kept in variables."""
from datetime import datetime, timedelta
from functools import partial

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.operators.bash import BashOperator


def post(channel, context):
    ti = context["task_instance"]
    key = f"oncall_alerts_{ti.task_id}"
    messages = Variable.get(key, default_var=[], deserialize_json=True)
    messages.append(f"#{channel} {ti.dag_id}.{ti.task_id} try {ti.try_number}/{ti.max_tries + 1} is {ti.state} on {context['ds']}: {context.get('exception')}")
    Variable.set(key, messages, serialize_json=True)


default_args = {
    "retries": 1,
    "retry_delay": timedelta(seconds=5),
    "on_retry_callback": partial(post, "data-noise"),
    "on_failure_callback": partial(post, "data-oncall"),
}

with DAG("oncall_alerts", schedule=None, start_date=datetime(2024, 1, 1), default_args=default_args):

    @task
    def load_payments():
        raise KeyError("amount")

    dbt = BashOperator(task_id="dbt_test", bash_command="echo '2 tests failed'; exit 2")

    @task.sensor(trigger_rule="all_done", poke_interval=1, timeout=120)
    def posted():
        return all(len(Variable.get(f"oncall_alerts_{t}", [], deserialize_json=True)) == 2 for t in ("load_payments", "dbt_test"))

    @task
    def digest():
        return {t: Variable.get(f"oncall_alerts_{t}", deserialize_json=True) for t in ("load_payments", "dbt_test")}

    [load_payments(), dbt] >> posted() >> digest()
