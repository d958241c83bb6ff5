"""One export for each region and format, and a manifest of those that had data."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowSkipException
from airflow.operators.python import get_current_context

with DAG("regional_exports", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def regions():
        return {"emea": 12, "apac": 0}

    @task(map_index_template="{{ export_name }}", max_active_tis_per_dag=2)
    def export(bucket, region, fmt):
        context = get_current_context()
        name, rows = region
        context["export_name"] = f"{name}.{fmt}"
        if not rows:
            raise AirflowSkipException(f"{name} is empty")
        return {"key": f"{bucket}/{context['ds']}/{name}.{fmt}", "index": context["ti"].map_index, "of": context["expanded_ti_count"]}

    @task(trigger_rule="none_failed")
    def manifest(exports):
        return {"count": len(exports), "first": exports[0]["key"], "last": exports[-1]["key"], "all": [e["index"] for e in exports]}

    manifest(export.partial(bucket="exports").expand(region=regions(), fmt=["csv", "parquet"]))
