"""A load fails, and someone clears it with what follows. Its state outlasts that. Later they clear the whole run."""

from airflow.sdk import DAG, task


@task
def extract(ti=None):
    return f"extract {ti.try_number}"


@task
def load(rows, ti=None, task_state_store=None):
    if ti.try_number == 1:
        task_state_store.set("offset", {"row": 100})
        task_state_store.set("offset", {"row": 200})
        ti.xcom_push("half_done", True)
        raise ConnectionError("the warehouse is down")
    offset = task_state_store.get("offset", "from the start")
    task_state_store.clear()
    return [rows, f"load {ti.try_number}", ti.xcom_pull(task_ids="load", key="half_done"), offset]


@task
def say(loaded, ti=None, dag_run=None):
    return {"loaded": loaded, "try": ti.try_number, "max_tries": ti.max_tries, "clears": dag_run.clear_number}


with DAG("clear_failed"):
    say(load(extract()))
