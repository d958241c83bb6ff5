"""Extract orders, price them with Decimal, and publish a summary."""
import csv
import io
from datetime import datetime
from decimal import Decimal

from airflow.decorators import dag, task
from airflow.operators.bash import BashOperator

RAW = "id,country,total\n1,DE,19.99\n2,FR,120.50\n3,DE,45.01\n4,US,20.00\n"


@dag(schedule=None, start_date=datetime(2024, 1, 1), catchup=False, tags=["sales"], default_args={"owner": "analytics"})
def orders_etl(min_total: int = 0):
    @task
    def extract() -> list:
        return list(csv.DictReader(io.StringIO(RAW)))

    @task
    def transform(rows: list, floor: int) -> dict[str, object]:
        kept = [row for row in rows if Decimal(row["total"]) >= floor]
        return {"count": len(kept), "revenue": sum(Decimal(row["total"]) for row in kept), "countries": sorted({r["country"] for r in kept})}

    @task
    def load(count, revenue, ds=None):
        return f"{ds}: {count} orders, {type(revenue).__name__} {revenue}, mean {(revenue / count).quantize(Decimal('0.01'))}"

    summary = transform(extract(), min_total)
    loaded = load(summary["count"], summary["revenue"])
    loaded >> BashOperator(task_id="announce", bash_command=f'echo "markets: {summary["countries"]}"')


orders_etl()
