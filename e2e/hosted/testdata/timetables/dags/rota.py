from datetime import datetime

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG
from shifts import Shifts

for dag_id, switch in {"rota": None, "fragile": "switch"}.items():
    with DAG(dag_id, schedule=Shifts(2, switch), start_date=datetime(2024, 1, 1), end_date=datetime(2024, 1, 3), catchup=True):
        EmptyOperator(task_id="a")
