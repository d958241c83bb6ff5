"""A team's own branch operator picks a group, and its own gate skips what follows."""
from datetime import datetime

from airflow import DAG
from airflow.models import BaseOperator, SkipMixin
from airflow.operators.bash import BashOperator
from airflow.operators.branch import BaseBranchOperator
from airflow.utils.task_group import TaskGroup


class SizeBranchOperator(BaseBranchOperator):
    template_fields = ("size",)

    def __init__(self, size, **kwargs):
        super().__init__(**kwargs)
        self.size = size

    def choose_branch(self, context):
        return "cluster" if int(self.size) > 10 else "single_node"


class FreezeGate(BaseOperator, SkipMixin):
    def execute(self, context):
        later = context["task"].get_flat_relatives(upstream=False)
        self.skip(context["dag_run"], context["ti"].execution_date, later)
        return sorted(t.task_id for t in later)


def step(name, **kwargs):
    return BashOperator(task_id=name, bash_command="echo {{ task.task_id }}", **kwargs)


with DAG("size_router", schedule=None, start_date=datetime(2024, 1, 1)):
    with TaskGroup("cluster") as cluster:
        [step("driver"), step("workers")] >> step("job")
    gate = FreezeGate(task_id="change_freeze", trigger_rule="none_failed_min_one_success")
    SizeBranchOperator(task_id="route", size="{{ dag_run.conf['gigabytes'] }}") >> [cluster, step("single_node")]
    cluster >> gate >> step("deploy") >> step("announce", trigger_rule="all_done")
