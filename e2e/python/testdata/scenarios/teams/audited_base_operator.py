"""A company's base operator with steps before and after, and a link."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowSkipException
from airflow.models import BaseOperator, BaseOperatorLink
from airflow.utils.log.logging_mixin import LoggingMixin


class RunbookLink(BaseOperatorLink):
    name = "Runbook"

    def get_link(self, operator, *, ti_key):
        return f"https://wiki.example.com/{ti_key.task_id}"


class Trail(LoggingMixin):
    def __init__(self):
        super().__init__()
        self.steps = []

    def add(self, step):
        self.log.info("Audit: %s", step)
        self.steps.append(step)


class AuditedOperator(BaseOperator):
    operator_extra_links = (RunbookLink(),)
    custom_operator_name = "Audited"

    def __init__(self, rows, **kwargs):
        kwargs.setdefault("execution_timeout", timedelta(minutes=5))
        super().__init__(on_execute_callback=lambda context: context["task"].trail.add("callback"), **kwargs)
        self.rows, self.trail = rows, Trail()

    def pre_execute(self, context):
        self.trail.add("pre")
        if self.rows is None:
            raise AirflowSkipException("no source")

    def execute(self, context):
        self.trail.add(f"execute {self.task_type} {self.operator_name}")
        return self.rows

    def post_execute(self, context, result=None):
        self.trail.add(f"post {result}")
        context["ti"].xcom_push("trail", self.trail.steps)
        assert result > 0, "nothing was loaded"


with DAG("audited_base_operator", schedule=None, start_date=datetime(2024, 1, 1)):

    @task(trigger_rule="all_done")
    def trails(ti=None):
        return {name: ti.xcom_pull(name, key="trail") for name in ("full", "empty", "absent")}

    [AuditedOperator(task_id=name, rows=rows) for name, rows in {"full": 8, "empty": 0, "absent": None}.items()] >> trails()
