"""An Airflow DAG whose trigger has a process to itself."""

from either import DAG, BaseHook
from scripted import Careless, Defers

with DAG("careless", schedule=None):
    Defers(task_id="a", trigger=lambda: Careless(BaseHook.get_connection("db").password))
