from datetime import timedelta

import pendulum
import shop
from airflow import DAG
from airflow.decorators import task
from airflow.models import Param, Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.utils.task_group import TaskGroup

with DAG(
    "sales",
    schedule="0 6 * * *",
    start_date=pendulum.datetime(2024, 1, 1, tz="UTC"),
    catchup=False,
    tags=["finance"],
    params={"table": "orders", "threshold": Param(100, type="integer", minimum=0)},
    default_args={"owner": "finance", "email": ["finance@example.com"], "email_on_failure": False},
    dagrun_timeout=timedelta(hours=1),
) as dag:

    @task
    def extract(ds=None):
        return shop.fetch_orders(ds)

    @task
    def convert(amount):
        return amount * float(Variable.get("rate", default_var=1))

    @task(multiple_outputs=True)
    def total(amounts):
        return {"sum": sum(amounts), "count": len(amounts)}

    @task.branch
    def choose(amount, params=None):
        return "publish.query" if amount > params["threshold"] else "quiet"

    with TaskGroup("publish") as publish:
        query = shop.QueryOperator(task_id="query", sql="sql/orders.sql")
        query >> BashOperator(task_id="announce", bash_command="echo {{ ds_nodash }} $AIRFLOW_CTX_DAG_ID")

    choice = choose(total(convert.expand(amount=extract()))["sum"])
    done = EmptyOperator(task_id="done", trigger_rule="none_failed_min_one_success")
    choice >> [publish, EmptyOperator(task_id="quiet")] >> done

if __name__ == "__main__":
    dag.test()
