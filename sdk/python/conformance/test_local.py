"""dag.test() ends each recorded scenario of one DAG as Airflow's scheduler did."""

import json
from pathlib import Path

import pendulum
import pytest
from airflow.models import DagBag, Variable

from baram_sdk import server
from baram_sdk.local.memory import Memory

FOLDER = Path(__file__).parents[3] / "e2e/python/testdata/scenarios"
SCENARIOS = {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))}


@pytest.mark.parametrize("name", [name for name, scenario in SCENARIOS.items() if len(scenario["expect"]) == 1])
def test_the_states_are_those_recorded(name, monkeypatch):
    trigger, (expected,) = SCENARIOS[name]["trigger"], SCENARIOS[name]["expect"].values()
    monkeypatch.setattr(server, "stand_in", Memory())
    for key, value in SCENARIOS[name].get("variables", {}).items():
        Variable.set(key, value)
    for key, value in SCENARIOS[name].get("environment", {}).items():
        monkeypatch.setenv(key, value)

    dag = DagBag(FOLDER / f"{name}.py").get_dag(trigger["dag_id"])
    run = dag.test(pendulum.parse(trigger["logical_date"]), trigger["conf"])

    states = {ti.task_id + (f"[{ti.map_index}]" if ti.is_mapped else ""): ti.state for ti in run.get_task_instances()}
    assert states == {key: task["state"] for key, task in expected["tasks"].items()}
    assert run.state == expected["state"]
