from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG

with DAG("installation_audited", dag_display_name="Audited", schedule=None):
    EmptyOperator(task_id="work")
