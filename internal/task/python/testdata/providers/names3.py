"""What an Airflow 3 file has in place of the names in names2.py."""

from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.providers.http.operators.http import HttpOperator as SimpleHttpOperator
from airflow.providers.postgres.hooks.postgres import PostgresHook


def PostgresOperator(postgres_conn_id, **arguments):
    return SQLExecuteQueryOperator(conn_id=postgres_conn_id, **arguments)


def MySqlOperator(mysql_conn_id, **arguments):
    return SQLExecuteQueryOperator(conn_id=mysql_conn_id, **arguments)
