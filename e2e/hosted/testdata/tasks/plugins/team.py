import os
from pathlib import Path

from airflow.listeners import hookimpl
from airflow.plugins_manager import AirflowPlugin


def shout(text):
    return text.upper()


def note(ti, text):
    """Adds a line to the file of a task instance, in the folder that the test reads."""
    with Path(os.environ["NOTES"], f"{ti.dag_id}.{ti.task_id}").open("a") as file:
        print(text, file=file)


class Listener:
    @hookimpl
    def on_task_instance_running(self, previous_state, task_instance):
        if task_instance.task_id == "heard":
            note(task_instance, "running")

    @hookimpl
    def on_task_instance_success(self, previous_state, task_instance):
        if task_instance.task_id == "heard":
            note(task_instance, "success")


class Team(AirflowPlugin):
    name = "team"
    macros = [shout]
    listeners = [Listener()]
