"""Load what is newer than a cursor that a variable keeps."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.operators.bash import BashOperator

SOURCE = Variable.get("watermark_load_source", deserialize_json=True)

with DAG("watermark_load", schedule=None, start_date=datetime(2024, 1, 1), max_active_runs=1):

    @task(task_id=f"read_{SOURCE['table']}")
    def read():
        Variable.setdefault("watermark_load_lock", "held")
        cursor = int(Variable.get("watermark_load_cursor"))
        return [row for row in range(100, 110) if row > cursor][: SOURCE["batch"]]

    @task
    def advance(rows):
        Variable.update("watermark_load_cursor", str(max(rows)))
        held = Variable.get("watermark_load_lock")
        Variable.delete("watermark_load_lock")
        return [held, Variable.get("watermark_load_lock", default_var=None)]

    advance(read()) >> BashOperator(
        task_id="log_cursor",
        bash_command="echo {{ var.json.watermark_load_source.table }} at {{ var.value.watermark_load_cursor }} {{ var.value.get('watermark_load_lock', 'free') }}",
    )
