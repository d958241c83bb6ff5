"""Each callback adds a line to the notes of its task, so that the test sees one that runs twice."""

import datetime as dt
import os
import signal
import sys
import time

from team import note

from airflow.exceptions import AirflowFailException, AirflowSkipException
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, task


def noting(kind):
    def callback(context):
        error = context.get("exception")
        note(context["ti"], " ".join(map(str, [kind, context["ti"].try_number, *filter(None, [error and type(error).__name__])])))

    return callback


def of_run(context):
    with open(f"{os.environ['NOTES']}/{context['dag'].dag_id}", "a") as file:
        print(context["reason"], context["ti"].task_id, context["dag_run"].conf, file=file)


class Bash(BashOperator):
    """A subclass always runs in Python."""


EACH = {f"on_{kind}_callback": noting(kind) for kind in ("execute", "success", "failure", "retry", "skipped")}
SHARED = {"default_args": {**EACH, "retry_delay": 0}, "on_success_callback": of_run, "on_failure_callback": of_run}

with DAG("endings", **SHARED):

    @task(retries=1)
    def second_time(ti):
        if ti.try_number == 1:
            try:
                raise ValueError("the cause")
            except ValueError as cause:
                raise KeyError("first") from cause

    @task(retries=1, email="team@example.com")
    def for_good():
        raise AirflowFailException("no use")

    @task
    def skips():
        raise AirflowSkipException

    @task
    def exits():
        sys.exit(0)

    @task(retries=1, email="lost@example.com", email_on_retry=False)
    def killed():
        os.kill(os.getpid(), signal.SIGKILL)

    @task(execution_timeout=dt.timedelta(seconds=0.2))
    def slow():
        time.sleep(600)

    @task(execution_timeout=dt.timedelta(seconds=0.2), pre_execute=lambda _: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM]))
    def deaf():
        time.sleep(600)

    @task
    def not_a_number():
        return float("nan")

    @task
    def heard():
        pass

    second_time(), for_good(), skips(), exits(), killed(), slow(), deaf(), not_a_number(), heard()

with DAG("succeeds", **SHARED):
    task(lambda: 1, task_id="first")() >> task(lambda: 1, task_id="last")()

with DAG("marked", **SHARED):
    Bash(task_id="stubborn", bash_command="trap '' TERM; echo $$ > $NOTES/stubborn.pid; echo started; sleep 600")
    Bash(task_id="willing", bash_command="echo started; sleep 600")


def note_and_hang(context):
    noting("failure")(context)
    time.sleep(600)


with DAG("crashing", **SHARED):
    task(lambda: time.sleep(600), task_id="lost")()
    task(lambda: 1 / 0, task_id="calling_back", on_failure_callback=note_and_hang)()
