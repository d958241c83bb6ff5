"""Hosts an installed Airflow 3, unmodified. Here `airflow` is the real one, never the imitation."""
