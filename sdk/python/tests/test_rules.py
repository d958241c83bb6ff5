"""Airflow's rules hold at an upload, and a stored version still loads in a task."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from airflow import DAG
from airflow.decorators import task, task_group
from airflow.exceptions import AirflowException
from airflow.models import BaseOperator
from airflow.utils.task_group import TaskGroup

from baram_sdk import rules, server


def in_a_task(monkeypatch, stored_groups=()):
    channel = SimpleNamespace(call=lambda op, arguments: op == "has_group" and arguments["value"] in stored_groups)
    monkeypatch.setattr(server, "channel", channel)


@pytest.mark.parametrize(
    "build",
    [
        lambda: DAG("a", schedule="@daily"),
        lambda: DAG("a", allowed_run_types=["manual"]),
        lambda: BaseOperator("a"),
        lambda: BaseOperator(task_id="a", retry_exponential_backoff=2.0),
        lambda: task(task_id="a")(lambda ds="today": ds)(),
        lambda: exec("from airflow.utils.state import DAG"),
    ],
)
def test_what_an_upload_rejects_loads_in_a_task(monkeypatch, build):
    in_a_task(monkeypatch)
    build()
    monkeypatch.setattr(rules, "uploading", True)
    with pytest.raises((AirflowException, ValueError, TypeError, ImportError)):
        build()


@pytest.mark.parametrize(
    "groups", [["load", "outer", "outer.load__1", "by_function"], ["load", "outer", "outer.load", "by_text"]]
)
def test_a_task_finds_the_groups_of_its_own_version(monkeypatch, groups):
    in_a_task(monkeypatch, groups)

    @task_group
    def load(): ...

    @task_group("by_text")
    def by_function(): ...

    with DAG("a") as dag:
        load()
        with TaskGroup("outer"):
            load()
        by_function()
    assert list(dag.task_group_dict) == groups


def run_with(program, **variables):
    command = [sys.executable, "-c", f"import baram_sdk; baram_sdk.install()\n{program}"]
    return subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)


def test_a_setting_decides_whether_a_dag_starts_paused():
    program = "from airflow import DAG; print(DAG('a').is_paused_upon_creation)"
    assert run_with(program, AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION="False").stdout == "False\n"


def test_a_malformed_default_is_named():
    done = run_with("from airflow import DAG; DAG('a')", AIRFLOW__CORE__DEFAULT_TASK_RETRIES="many")
    assert "[core] default_task_retries cannot be 'many'" in done.stderr


def test_a_dag_bag_applies_policies_and_globs(tmp_path):
    files = {
        "config/airflow_local_settings.py": "def task_policy(task): task.retries = 5",
        "dags/.airflowignore": "old/**\n*_draft.py\n!good_draft.py",
        **dict.fromkeys(("dags/old/deep/a.py", "dags/b_draft.py"), "raise RuntimeError('an airflow dag')"),
        "dags/good_draft.py": "from airflow.models import *\nwith DAG('a'): BaseOperator(task_id='t')",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    program = (
        "from airflow.models import DagBag; bag = DagBag(); print(bag.import_errors, bag.dags['a'].tasks[0].retries)"
    )
    done = run_with(program, AIRFLOW_HOME=str(tmp_path), AIRFLOW__CORE__DAG_IGNORE_FILE_SYNTAX="glob")
    assert done.stdout == "{} 5\n", done.stderr
