"""Every setting of Airflow 2.11 is in one class, and conf reads as Airflow's does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import baram_sdk
from baram_sdk import defaults, settings


def described():
    from airflow.configuration import conf, retrieve_configuration_description

    sections = retrieve_configuration_description(include_providers=False)
    options = [(section, key) for section in sections for key in sections[section]["options"]]
    return {
        "defaults": {f"{section}.{key}": conf.get_default_value(section, key) for section, key in options},
        "sensitive": [
            f"{section}.{key}" for section, key in options if sections[section]["options"][key].get("sensitive")
        ],
        "former": {".".join(new): ".".join(old[:2]) for new, old in conf.deprecated_options.items()},
    }


@pytest.fixture(scope="module")
def real(airflow2):
    return airflow2.call(described)


def test_each_setting_is_in_one_class(real):
    listed = [*settings.HONOURED, *settings.WITHOUT_EFFECT, *settings.REFUSED]
    wrong = {}
    for name in real["defaults"]:
        count = listed.count(name) + listed.count(f"{name.partition('.')[0]}.*")
        if count != 1:
            wrong[name] = count
    assert wrong == {}
    assert {name for name in listed if not name.endswith("*")} <= real["defaults"].keys()


def test_what_is_known_of_the_settings_is_airflows(airflow2, real):
    home = airflow2.environment["AIRFLOW_HOME"]
    theirs = {name: value and value.replace(home, defaults.AIRFLOW_HOME) for name, value in real["defaults"].items()}
    needed = {*defaults.DEFAULTS, *settings.HONOURED, *settings.REFUSED} & theirs.keys()
    assert {name for name in needed if defaults.DEFAULTS.get(name) != theirs[name]} == {"core.executor"}
    assert defaults.SENSITIVE & theirs.keys() == set(real["sensitive"])
    assert defaults.FORMER_NAMES == real["former"]


def on_sdk(code, **variables):
    """Runs code in a new process, since conf reads its file as it is imported."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
    command = [sys.executable, "-c", f"import baram_sdk; baram_sdk.install()\n{code}"]
    folder = Path(baram_sdk.__file__).parents[1]
    return subprocess.check_output(command, cwd=folder, env={**environment, **variables}, text=True)


def test_the_file_that_airflow_writes_changes_nothing(airflow2, tmp_path):
    environment = {**airflow2.environment, "AIRFLOW_HOME": str(tmp_path)}
    subprocess.run(
        [airflow2.python, "-m", "airflow", "config", "list"], env=environment, check=True, capture_output=True
    )
    assert "\nenable_xcom_pickling = False\n" in (tmp_path / "airflow.cfg").read_text()
    code = "from baram_sdk import settings; print(settings.in_force())"
    assert on_sdk(code, AIRFLOW_HOME=str(tmp_path)) == "[]\n"


FILE = """
[core]
dag_concurrency = 3
[celery]
default_queue = old
[kubernetes]
namespace = former
[smtp]
smtp_password_cmd = printf from-command
[secrets]
backend = airflow.secrets.environment_variables.EnvironmentVariablesBackend
[sentry]
sentry_dsn_secret = absent
[team]
on = T # a comment
yes = yes
count = 7
ratio = 0.5
list = a, b ,c
json = {"a": [1]}
nested = $OUTER
token_cmd = printf never-run
overridden = file
"""
VARIABLES = {
    "AIRFLOW__TEAM__OVERRIDDEN": "variable",
    "AIRFLOW__TEAM__EXTRA": "False",
    "AIRFLOW__CORE__FERNET_KEY_CMD": "printf from-variable",
    "AIRFLOW__CORE__REMOTE_LOG_CONN_ID": "logs",
    "OUTER": "$INNER/x",
    "INNER": "inner",
}
QUESTIONS = """
import json
from airflow.configuration import conf
for question in '''
    conf.getint("core", "max_active_tasks_per_dag"), conf.getint("core", "dag_concurrency")
    conf.get("operators", "default_queue"), conf.get("logging", "remote_log_conn_id")
    conf.get("kubernetes_executor", "namespace"), conf.get("kubernetes", "namespace")
    conf.get("smtp", "smtp_password"), conf.get("core", "fernet_key"), conf.has_option("team", "token")
    conf.get("sentry", "sentry_dsn", fallback=None) or None
    conf.get("core", "default_task_retries", fallback="9"), conf.get("TEAM", "Count")
    conf.getboolean("team", "on"), conf.getboolean("team", "absent", fallback=True)
    conf.getboolean("team", "yes")
    conf.getint("team", "ratio")
    conf.getint("team", "absent", fallback=None)
    conf.get("team", "absent")
    conf.get_mandatory_value("team", "absent", fallback=None)
    conf.getfloat("team", "ratio"), conf.getint("team", "absent", fallback=2), conf.gettimedelta("team", "count")
    conf.getlist("team", "list"), conf.getjson("team", "json"), conf.getjson("team", "absent", fallback=[])
    conf.getjson("team", "list")
    conf.getimport("team", "absent", fallback="json.loads").__name__
    conf.getimport("team", "yes")
    conf.get("team", "nested"), conf.get("team", "overridden")
    conf.has_section("team"), conf.has_section("absent"), conf.getsection("absent")
    sorted(item for item in conf.getsection("team").items() if item[0] != "nested")
    conf.as_dict()["smtp"]["smtp_password"], conf.as_dict(display_sensitive=True)["smtp"]["smtp_password"]
    conf.as_dict(display_source=True)["team"]["count"], conf.as_dict(True, True)["team"]["overridden"]
    conf.set("team", "count", "8"), conf.get("team", "count"), conf["team"]["count"]
    conf.set("team", "overridden", "set"), conf.get("team", "overridden")
    conf.remove_option("team", "count"), conf.has_option("team", "count")
'''.strip().splitlines():
    try:
        answer = repr(eval(question))
    except Exception as error:
        answer = type(error).__name__
    print("answer:", question.strip(), "=", answer)
"""


def test_conf_answers_as_airflows_does(airflow2, tmp_path):
    (tmp_path / "airflow.cfg").write_text(FILE)
    variables = {**VARIABLES, "AIRFLOW_HOME": str(tmp_path)}
    command = [airflow2.python, "-W", "ignore", "-c", QUESTIONS]
    theirs = subprocess.check_output(command, env={**airflow2.environment, **variables}, text=True)
    ours = on_sdk(QUESTIONS, **variables)
    assert ours.splitlines() == [line for line in theirs.splitlines() if line.startswith("answer:")]
