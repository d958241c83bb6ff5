"""Callbacks record what happened to a task that is retried, one that runs out of time and one that gives up."""

import time
from datetime import timedelta

from airflow.sdk import DAG, Variable, task
from airflow.sdk.exceptions import AirflowFailException


def recorder(event):
    def record(context):
        ti = context["ti"]
        Variable.set(f"callbacks_{ti.task_id}_{event}", f"try {ti.try_number}, {type(context.get('exception')).__name__}")

    return record


@task(retries=1)
def flaky(ti=None):
    if ti.try_number == 1:
        raise ConnectionError("reset by peer")


@task(execution_timeout=timedelta(seconds=1))
def slow():
    time.sleep(300)


@task(retries=3)
def hopeless():
    raise AirflowFailException("the contract has ended")


EVENTS = ("retry", "failure", "success")
with DAG("callbacks", default_args={"retry_delay": timedelta(seconds=1)} | {f"on_{event}_callback": recorder(event) for event in EVENTS}):
    flaky()
    slow()
    hopeless()
