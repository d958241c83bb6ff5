"""An export fails. Someone does it by other means, gives the task its result and marks it, and the run goes on."""

from airflow.sdk import DAG, task


@task
def export():
    raise PermissionError("the bucket refuses us")


@task
def say(exported):
    return f"announced {exported['path']}"


with DAG("mark_success"):
    say(export())
