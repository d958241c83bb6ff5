from airflow.decorators import dag, task
from airflow.hooks.base import BaseHook
from airflow.models import Variable

import arithmetic


@dag(schedule=None)
def flow():
    @task
    def numbers(ti=None):
        ti.xcom_push(key="padding", value="x" * 2_000_000)
        return [2, 3]

    @task
    def square(n):
        return arithmetic.square(n)

    @task
    def report(squares, ti=None):
        print("adding", list(squares))
        Variable.set("total", str(sum(squares)))
        padding = ti.xcom_pull(task_ids="numbers", key="padding")
        return {"total": sum(squares), "host": BaseHook.get_connection("crm").host, "padding": len(padding)}

    report(square.expand(n=numbers()))


flow()
