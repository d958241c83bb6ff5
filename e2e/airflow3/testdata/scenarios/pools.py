"""A pool is closed for maintenance. When it opens with one slot, the more urgent task goes first."""

from airflow.sdk import DAG, task


@task(pool="pools_warehouse", priority_weight=10, weight_rule="absolute")
def urgent():
    return "done"


@task(pool="pools_warehouse", task_display_name="Routine load")
def say(ti=None):
    return ti.xcom_pull(task_ids="urgent")


with DAG("pools", dag_display_name="Warehouse loads", tags=["pools_finance"], description="Loads that share the warehouse"):
    say()
    urgent()
