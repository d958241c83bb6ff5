"""What a team's own unit tests see. Its work within Baram is tested from Go, in internal/task/python and e2e/python."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from baram_sdk import aliases, importer


def test_every_path_imports_and_offers_something():
    for path, modules in aliases.MODULES.items():
        assert importlib.import_module(path) and all(map(importer.offered, modules)), path


def test_a_team_sees_airflow_2_and_an_installed_package_airflow_3():
    def run_in(file, lines):
        names = {}
        exec(compile(lines, file, "exec"), names)
        return names["it"]

    provider, own = "/venv/site-packages/airflow/providers/a.py", "/project/dags/a.py"
    for lines in ("from airflow import __version__ as it", "from airflow.version import version as it"):
        assert (run_in(provider, lines), run_in(own, lines)) == ("3.1.0", "2.11.2")
    assert run_in(provider, "from airflow.utils.state import DAG as it").__name__ == "DAG"
    with pytest.raises(ImportError, match="'DAG' from 'airflow.utils.state'"):
        run_in(own, "from airflow.utils.state import DAG as it")


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("DAG", " models models.dag sdk"),
        ("PythonOperator", "operators.python_operator operators.python providers.standard.operators.python"),
        ("task_group", "decorators decorators.task_group decorators sdk"),
        ("Context", "utils.context sdk models.taskinstance"),
        ("BaseHook", "hooks.base_hook hooks.base sdk sdk.bases.hook"),
        ("get_current_context", "operators.python sdk"),
    ],
)
def test_a_name_is_the_same_under_all_its_paths(name, paths):
    modules = [importlib.import_module(f"airflow.{path}".rstrip(".")) for path in paths.split(" ")]
    assert len({getattr(module, name) for module in modules}) == 1


def test_the_constants_that_older_providers_and_cosmos_import():
    from airflow import PY39, PY312
    from airflow.models.abstractoperator import DEFAULT_QUEUE
    from airflow.models.base import ID_LEN

    assert (PY39, PY312, DEFAULT_QUEUE, ID_LEN) == (True, sys.version_info >= (3, 12), "default", 250)


def test_a_star_import_leaves_other_names_alone():
    names = {"datetime": "mine"}
    exec("from airflow.operators.bash import *\nfrom airflow.models import *", names)
    assert names["datetime"] == "mine" and "BashOperator" in names


def test_operators_run_without_a_server(monkeypatch):
    from airflow import DAG
    from airflow.models import Variable
    from airflow.operators.bash import BashOperator

    monkeypatch.setenv("AIRFLOW_VAR_REGION", "north")
    with DAG("unit"):
        task = BashOperator(task_id="echo", bash_command="echo {{ ds }} " + Variable.get("region"))
    task.render_template_fields({"ds": "2024-03-10"})
    assert task.execute({}) == "2024-03-10 north"
    with mock.patch("airflow.models.Variable.get", return_value="south"):
        assert Variable.get("region") == "south"


def test_a_missing_variable_is_caught_as_in_either_airflow():
    from airflow.sdk import Variable
    from airflow.sdk.exceptions import AirflowRuntimeError

    for kind in (KeyError, AirflowRuntimeError):
        with pytest.raises(kind, match="absent"):
            Variable.get("absent")


def test_a_subclass_may_use_any_name_that_airflow_leaves_free():
    from airflow.sensors.base import BaseSensorOperator

    public = {name for name in dir(BaseSensorOperator(task_id="a")) if not name.startswith("_")}
    assert not public & {"arguments", "native", "expansion", "command", "interval", "image"}


def test_edges_of_mapped_groups_and_setup_blocks():
    from airflow import DAG
    from airflow.decorators import setup, task, task_group, teardown

    def step(name, *args, kind=task):
        return kind(lambda *_: None).override(task_id=name)(*args)

    with DAG("edges") as dag:
        task_group(lambda item: step("second", step("first", item)), group_id="each").expand(item=step("items"))
        with step("stop", step("start", kind=setup), kind=teardown):
            step("work")
            with step("close", step("open", kind=setup), kind=teardown):
                step("read")
    assert {task.task_id: sorted(task.upstream_task_ids) for task in dag.tasks if task.upstream_task_ids} == {
        "each.first": ["items"],
        "each.second": ["each.first"],
        "work": ["start"],
        "open": ["start"],
        "read": ["open"],
        "close": ["open", "read"],
        "stop": ["close", "start", "work"],
    }


def test_settings_come_from_the_environment_and_then_airflow_cfg(monkeypatch, tmp_path):
    from airflow.configuration import AirflowConfigParser

    (tmp_path / "airflow.cfg").write_text("\ufeff[Team]\r\nrate = 5%\r\nsize = 1\r\n")
    monkeypatch.setenv("AIRFLOW_CONFIG", str(tmp_path / "airflow.cfg"))
    monkeypatch.setenv("AIRFLOW__TEAM__SIZE", "2")
    conf = AirflowConfigParser()
    assert (conf.get("team", "RATE"), conf.getint("team", "size")) == ("5%", 2)


def test_a_dag_bag_lists_dags_and_errors(tmp_path):
    from airflow.models import DagBag

    (tmp_path / "good.py").write_text("from airflow import DAG\nwith DAG('good'): pass")
    (tmp_path / "bad.py").write_text("from airflow import DAG\n1 / 0")
    bag = DagBag(tmp_path, include_examples=False)
    assert bag.dag_ids == ["good"] and bag.get_dag("good").dag_id == "good"
    assert "ZeroDivisionError" in bag.import_errors[str(tmp_path / "bad.py")]


def test_the_wheel_makes_airflow_importable(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path]
    subprocess.run([*install, Path(__file__).parents[1]], check=True)
    program = f"import site; site.addsitedir({str(tmp_path)!r}); from airflow import DAG; print(DAG('a'))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=os.sep, text=True) == "<DAG: a>\n"
    assert "baram_sdk.operators.bash" in (tmp_path / "airflow-stubs/operators/bash/__init__.pyi").read_text()
    assert not (tmp_path / "airflow").exists()
