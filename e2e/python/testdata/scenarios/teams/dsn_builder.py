"""Connections turned into the settings of other tools."""
import json
from datetime import datetime
from urllib.parse import urlsplit

from airflow import DAG
from airflow.decorators import task
from airflow.models.connection import Connection
from airflow.operators.bash import BashOperator
from airflow.utils.log.secrets_masker import mask_secret

with DAG("dsn_builder", schedule=None, start_date=datetime(2024, 1, 1)):

    @task
    def dsn():
        conn = Connection.get_connection_from_secrets("dsn_builder_dwh")
        mask_secret(conn.password)
        parts = urlsplit(conn.get_uri())
        return [parts.scheme, parts.username, len(parts.password), parts.hostname, parts.port, parts.path, parts.query, json.loads(conn.extra)]

    @task
    def replica():
        made = Connection(conn_id="replica", conn_type="google_cloud_platform", host="replica.example.com", extra={"scopes": ["a", "b"], "retries": 3})
        parsed = Connection(uri=made.get_uri())
        return {"uri": made.get_uri(), "type": parsed.conn_type, "extra": parsed.extra_dejson, "port": parsed.port}

    profile = BashOperator(
        task_id="profile",
        bash_command='echo "$PGUSER@$PGHOST:{{ conn.dsn_builder_dwh.port }} ${PGPASSWORD:+with password} {{ conn.dsn_builder_dwh.extra_dejson.role }} {{ conn.get(\'dsn_builder_none\', {\'host\': \'fallback\'}).host }}"',
        env={"PGUSER": "{{ conn.dsn_builder_dwh.login }}", "PGHOST": "{{ conn['dsn_builder_dwh'].host }}", "PGPASSWORD": "{{ conn.dsn_builder_dwh.password }}"},
    )
    [dsn(), replica()] >> profile
