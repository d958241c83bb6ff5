"""People choose a branch and fill in forms. Other questions time out, are cleared, or are meant for someone else."""

from datetime import timedelta

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.hitl import (
    ApprovalOperator,
    HITLBranchOperator,
    HITLEntryOperator,
    HITLOperator,
)
from airflow.sdk import DAG, Param, task

SOON = timedelta(seconds=2)


def form():
    return {"reason": Param("routine", type="string", description="Why"), "hosts": Param(1, type="integer", minimum=1)}


@task
def say(answer):
    return {**answer, "responded_at": type(answer["responded_at"]).__name__}


with DAG("approval_forms"):
    route = HITLBranchOperator(
        task_id="route", subject="Which way?", options=["By sea", "By air"], options_mapping={"By sea": "sea", "By air": "air"}
    )
    route >> [EmptyOperator(task_id="sea"), EmptyOperator(task_id="air")]
    questions = [
        HITLEntryOperator(task_id="entry", subject="Details", body="For **{{ dag.dag_id }}**", params=form()),
        HITLEntryOperator(task_id="entry_blank", subject="More details", params=form()),
        HITLOperator(
            task_id="regions",
            task_display_name="A choice of regions",
            subject="Where?",
            options=["eu", "us", "asia"],
            multiple=True,
            assigned_users=[{"id": "admin", "name": "The administrator"}],
        ),
        HITLOperator(task_id="defaulted", subject="Go?", options=["go", "stop"], defaults="stop", params=form(), response_timeout=SOON),
        ApprovalOperator(task_id="unanswered", subject="Anyone?", response_timeout=SOON),
        ApprovalOperator(task_id="foreign", subject="For Kim", assigned_users={"id": "kim", "name": "admin"}),
    ]
    for question in questions:
        say.override(task_id=f"say_{question.task_id}")(question.output)

with DAG("approval_forms_again"):
    say(ApprovalOperator(task_id="gate", subject="Try {{ ti.try_number }}").output)
