"""A report needs both orders and refunds. The refunds come from outside, through the API."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Asset, task

ORDERS, REFUNDS, OVERRIDE = (Asset(f"asset_conditions_{name}") for name in ("orders", "refunds", "override"))

with DAG("asset_conditions_orders"):
    BashOperator(task_id="load", bash_command="true", outlets=[ORDERS])
    BashOperator(task_id="skipped", bash_command="exit 99", outlets=[OVERRIDE])

with DAG("asset_conditions_report", schedule=(ORDERS & REFUNDS) | OVERRIDE):

    @task
    def say(triggering_asset_events=None):
        return {
            asset.name: sorted([event.source_run_id or "", event.extra] for event in events)
            for asset, events in triggering_asset_events.items()
        }

    say()
