"""Operators that wrap or extend stock ones."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator


class DbtOperator(BashOperator):
    template_fields = (*BashOperator.template_fields, "select")

    def __init__(self, *, select, **kwargs):
        super().__init__(bash_command="set later", **kwargs)
        self.select = select

    def execute(self, context):
        self.bash_command = f"echo dbt run --select {self.select}"
        return super().execute(context).split()


class CountingPythonOperator(PythonOperator):
    def execute_callable(self):
        rows = super().execute_callable()
        return {"rows": rows, "count": len(rows)}


with DAG("wrapped_operators", schedule=None, start_date=datetime(2024, 1, 1)):
    dbt = DbtOperator(task_id="dbt", select="tag:{{ logical_date.format('dddd') | lower }}")
    counted = CountingPythonOperator(task_id="counted", python_callable=lambda words: words[2:], op_args=[dbt.output], multiple_outputs=True)

    @task
    def each_table(count, **context):
        return [BashOperator(task_id=f"inner_{n}", bash_command=f"echo table_{n}").execute(context) for n in range(count)]

    each_table(counted.output["count"])
