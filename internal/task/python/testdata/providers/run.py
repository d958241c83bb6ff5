"""Each task uses a real provider against a server on loopback."""

import json

from names import MySqlOperator, PostgresHook, PostgresOperator, SimpleHttpOperator

from airflow import DAG
from airflow.decorators import task
from airflow.hooks.base import BaseHook
from airflow.providers.amazon.aws.hooks.s3 import S3Hook
from airflow.providers.amazon.aws.operators.s3 import S3CreateBucketOperator, S3CreateObjectOperator, S3ListOperator
from airflow.providers.amazon.aws.sensors.s3 import S3KeySensor
from airflow.providers.amazon.aws.transfers.sql_to_s3 import SqlToS3Operator
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator, SQLValueCheckOperator
from airflow.providers.common.sql.sensors.sql import SqlSensor
from airflow.providers.http.operators.http import HttpOperator
from airflow.providers.http.sensors.http import HttpSensor
from airflow.providers.mysql.hooks.mysql import MySqlHook
from airflow.providers.slack.notifications.slack import send_slack_notification
from airflow.providers.slack.operators.slack_webhook import SlackWebhookOperator
from airflow.providers.smtp.operators.smtp import EmailOperator

with DAG("run", schedule=None, default_args={"postgres_conn_id": "postgres"}):
    for kind, operator, hook in [("postgres", PostgresOperator, PostgresHook), ("mysql", MySqlOperator, MySqlHook)]:

        @task(task_id=f"{kind}_hook")
        def insert(kind=kind, hook=hook):
            hook(kind).insert_rows("sales", [("2024-03-11", 5)], target_fields=["day", "amount"])
            return BaseHook.get_hook(kind).get_first("select count(*) from sales")[0]

        operator(task_id=f"{kind}_create", sql="create.sql", split_statements=True, **{f"{kind}_conn_id": kind})
        insert()
        SQLExecuteQueryOperator(task_id=f"{kind}_query", conn_id=kind, sql="select day, amount from sales order by day")
        SQLValueCheckOperator(task_id=f"{kind}_check", conn_id=kind, sql="select sum(amount) from sales", pass_value=8)
        SqlSensor(task_id=f"{kind}_sensor", conn_id=kind, sql="select count(*) from sales", timeout=0)

        people = "create table people (name varchar(40)); insert into people values ('Kim'), ('O''Brien'), ('Lee')"
        SQLExecuteQueryOperator(task_id=f"{kind}_people", conn_id=kind, sql=people, split_statements=True)
        for name, statement, parameters in [
            ("delete", "delete from people where name = '{{ dag_run.conf['v'] }}'", None),
            ("count", "select count(*) from people where 1 in ({{ dag_run.conf['v'] | join(', ') }})", None),
            ("bound", "delete from people where name = '{{ params.v }}' and name <> %(kept)s", {"kept": "Kim"}),
        ]:
            SQLExecuteQueryOperator(task_id=f"{kind}_{name}", conn_id=kind, sql=statement, parameters=parameters)

    SimpleHttpOperator(task_id="http", endpoint="echo", data="{{ ds }}", response_filter=lambda reply: reply.json())
    HttpOperator(task_id="http_deferred", endpoint="echo", data="later", deferrable=True, response_filter=lambda r: r.json())
    HttpSensor(task_id="http_sensor", endpoint="echo", timeout=0)
    EmailOperator(task_id="smtp", to="a@example.com", subject="Sales {{ ds }}", html_content="<p>Done</p>")
    SlackWebhookOperator(task_id="slack_webhook", slack_webhook_conn_id="slack_webhook", message="Done {{ ds }}")

    @task
    def slack_notifier(**context):
        send_slack_notification(text="{{ ti.task_id }} is done", channel="#data")(context)

    @task
    def s3_hook():
        return [S3Hook().read_key("2024-03-10.json", "lake"), S3Hook().read_key("sales.csv", "lake").split()]

    slack_notifier()
    S3CreateBucketOperator(task_id="s3_bucket", bucket_name="lake")
    S3CreateObjectOperator(task_id="s3_object", s3_bucket="lake", s3_key="{{ ds }}.json", data=json.dumps(1))
    SqlToS3Operator(
        task_id="s3_export",
        query="select amount from sales order by day",
        sql_conn_id="mysql",
        s3_bucket="lake",
        s3_key="sales.csv",
    )
    S3KeySensor(task_id="s3_sensor", bucket_key="s3://lake/{{ ds }}.json", timeout=0)
    S3ListOperator(task_id="s3_list", bucket="lake")
    s3_hook()
