"""With one task at a time, priorities set the order."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.utils.weight_rule import WeightRule

with DAG("ordered_backlog", schedule=None, start_date=datetime(2024, 1, 1), max_active_tasks=1):

    @task
    def reset():
        Variable.set("ordered_backlog_order", "")

    @task
    def work(ti=None, task=None):
        Variable.set("ordered_backlog_order", Variable.get("ordered_backlog_order") + " " + ti.task_id)
        return [ti.priority_weight, task.priority_weight, ti.pool, ti.pool_slots, ti.queue]

    @task
    def order():
        return Variable.get("ordered_backlog_order").split()

    reset() >> [
        work.override(task_id="bronze", priority_weight=1)(),
        work.override(task_id="gold", priority_weight=50, weight_rule=WeightRule.ABSOLUTE, pool_slots=2)(),
        work.override(task_id="silver", priority_weight=10, weight_rule="upstream")(),
    ] >> order()
