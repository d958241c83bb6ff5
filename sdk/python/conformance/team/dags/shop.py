from airflow.exceptions import AirflowSkipException
from airflow.hooks.base import BaseHook
from airflow.models import BaseOperator


def fetch_orders(day):
    raise ConnectionError("tests must not reach the shop")


class QueryOperator(BaseOperator):
    template_fields = ("sql",)
    template_ext = (".sql",)

    def __init__(self, sql, conn_id="warehouse", **kwargs):
        super().__init__(**kwargs)
        self.sql = sql
        self.conn_id = conn_id

    def execute(self, context):
        if not self.sql:
            raise AirflowSkipException("nothing to run")
        return f"{BaseHook.get_connection(self.conn_id).host}: {self.sql}"


class CountOperator(BaseOperator):
    def execute(self, context):
        rows = self.xcom_pull(context, task_ids="extract")
        context["ti"].xcom_push(key="count", value=len(rows))
