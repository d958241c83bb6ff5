"""What Airflow's DAG files and providers import when they run on Baram."""

from .importer import install as install
