"""An Airflow DAG file that fails as it is imported."""

raise ValueError("broken on purpose")
