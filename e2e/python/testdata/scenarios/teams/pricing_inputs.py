"""Consumers that need either of two feeds, or a mix of them."""
from datetime import datetime

from airflow import DAG
from airflow.datasets import Dataset
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator

ECB, FED, CATALOG = (Dataset(f"pricing_inputs_{name}") for name in ("ecb", "fed", "catalog"))
PRICES = Dataset("file:///pricing_inputs/prices.csv")
START = datetime(2024, 1, 1)
SHOW = "echo {{ triggering_dataset_events.keys() | sort | join(' ') }}"

with DAG("pricing_inputs", schedule=None, start_date=START):
    BashOperator(task_id="ecb", bash_command="true", outlets=[ECB]) >> EmptyOperator(task_id="catalog", outlets=[CATALOG])
    BashOperator(task_id="fed", bash_command="false", outlets=[FED])

with DAG("pricing_inputs_reprice", schedule=(ECB | FED) & CATALOG, start_date=START, catchup=False):
    BashOperator(task_id="reprice", bash_command=SHOW, outlets=[PRICES])

with DAG("pricing_inputs_arbitrage", schedule=ECB & FED, start_date=START, catchup=False):
    BashOperator(task_id="compare", bash_command=SHOW)

with DAG("pricing_inputs_storefront", schedule=PRICES, start_date=START, catchup=False):
    BashOperator(task_id="publish", bash_command=SHOW)
