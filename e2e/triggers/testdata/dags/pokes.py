"""Airflow sensors in poke mode."""

import time

from either import DAG, PythonSensor
from scripted import NOTES, note


def poke(name, seconds):
    note(f"pokes.{name}.pokes", "poke")
    is_there = (NOTES / "pokes.go").exists()
    time.sleep(0 if is_there else seconds)
    return is_there


with DAG("pokes", schedule=None, default_args={"on_failure_callback": lambda _: note("pokes.failures", "failed")}):
    PythonSensor(task_id="resting", python_callable=poke, op_args=["resting", 0], poke_interval=1)
    PythonSensor(task_id="poking", python_callable=poke, op_args=["poking", 600], poke_interval=1)
