"""Turns the DAGs that Airflow 3 has loaded into Baram's documents."""
