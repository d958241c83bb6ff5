"""Airflow DAGs with a trigger that misbehaves, beside one that does not."""

from either import DAG
from scripted import Defers

for name, does in {"blocks": "block", "crashes": "crash", "crashes_unseen": "crash in a thread"}.items():
    with DAG(name, schedule=None):
        Defers(task_id="bad", does=does)
        Defers(task_id="good")
