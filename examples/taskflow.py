"""An Airflow DAG file, unchanged. It needs Python 3.10 or later, and nothing installed.

baram dags push examples/taskflow.py
baram dags trigger taskflow --wait
"""

from airflow.decorators import dag, task
from airflow.operators.bash import BashOperator


@dag(schedule=None, params={"regions": ["north", "south", "west"]}, tags=["example"])
def taskflow():
    @task
    def list_regions(**context) -> list[str]:
        return context["params"]["regions"]

    @task(retries=2)
    def count_sales(region: str, ti=None) -> int:
        print(f"Counting the sales of {region}")
        return 10 * (ti.map_index + 1)

    @task
    def summarise(counts: list[int]) -> str:
        return f"{len(counts)} regions sold {sum(counts)}"

    summary = summarise(count_sales.expand(region=list_regions()))
    BashOperator(task_id="report", bash_command='echo "$SUMMARY on {{ ds }}"', env={"SUMMARY": summary})


taskflow()
