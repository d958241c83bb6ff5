from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Asset, AssetAlias, task

orders = Asset(name="assets_orders", uri="x-assets://orders", group="shop", extra={"password": "hunter2", "rows": 1})
stock = Asset(name="assets_stock", uri="x-assets://stock")
prices = Asset(name="assets_prices", uri="x-assets://prices")
shared = Asset("assets_shared")
latest = AssetAlias("assets_latest", group="shop")

with DAG("assets_producer"):

    @task(inlets=[prices], outlets=[orders, latest])
    def produce(outlet_events: Any = None) -> None:
        outlet_events[orders].extra = {"rows": 3}
        outlet_events[latest].add(stock, extra={"through": "alias"})

    produce()

with DAG("assets_consumer", dag_display_name="Consumer", schedule=[stock, prices]):
    EmptyOperator(task_id="nothing")

with DAG("assets_indirect", schedule=[Asset.ref(name="assets_orders"), AssetAlias("assets_other")]):
    EmptyOperator(task_id="nothing")

for side in ("left", "right"):
    with DAG(f"assets_{side}"):
        EmptyOperator(task_id="nothing", outlets=[shared])
