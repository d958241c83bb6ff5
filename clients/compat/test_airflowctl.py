"""airflowctl, unmodified, logs in and manages a server.

Some uses fail within airflowctl 0.1.5, whichever server it calls: `dags get-tags` cannot print texts, `dags get-stats`
splits its argument into letters, `--conf` takes no value, and `dagrun list` without `--limit` sends an empty one.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("sample")


@pytest.fixture(scope="module")
def airflowctl(tmp_path_factory):
    """Returns a function that runs a command and gives its output. Debug mode keeps the token out of the keyring."""
    home = tmp_path_factory.mktemp("home")
    env = os.environ | {"AIRFLOW_HOME": str(home), "AIRFLOW_CLI_DEBUG_MODE": "true", "COLUMNS": "10000"}

    def run(command, *arguments):
        program = Path(sys.executable).with_name("airflowctl")
        done = subprocess.run(
            [program, *command.split(), *arguments], env=env, cwd=home, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("auth login --username admin --password", os.environ["BARAM_PASSWORD"], "--api-url", os.environ["BARAM_SERVER"])
    return run


@pytest.fixture(scope="module")
def rows(airflowctl):
    """Returns a function that runs a command and gives the rows that it prints."""
    return lambda *command: json.loads(airflowctl(*command).splitlines()[-1])


def column(rows, name):
    return [row[name] for row in rows]


def test_dags(airflowctl, rows):
    assert "sample" in column(rows("dags list"), "dag_id")
    assert column(rows("dags get-details sample"), "description") == ["A sample"]
    assert column(rows("dags list-version sample"), "version_number") == ["1"]
    assert column(rows("dags get-version sample 1"), "dag_id") == ["sample"]
    assert "06:00:00" in airflowctl("dags next-execution cron")
    airflowctl("dags pause consumer")
    assert column(rows("dags get consumer"), "is_paused") == ["True"]


def test_runs(rows):
    assert column(rows("dags trigger sample --dag-run-id second"), "dag_run_id") == ["second"]
    (page,) = rows("dagrun list --dag-id sample --limit 10")
    assert column(page["dag_runs"], "dag_run_id") == ["first", "second"]
    assert column(rows("dagrun get sample first"), "state") == ["success"]


def test_xcoms(rows):
    rows("xcom add sample first emit k 1")
    assert column(rows("xcom list sample first emit"), "key") == ["k", "return_value"]
    assert column(rows("xcom get sample first emit return_value"), "value") == ["value"]


def test_assets(rows):
    orders = next(row["id"] for row in rows("assets list") if row["uri"].endswith("orders"))
    assert column(rows("assets create-event --asset-id", orders), "asset_id") == [orders]


def test_backfills(rows):
    dates = "--from-date 2026-01-01T06:00:00+00:00 --to-date 2026-01-02T06:00:00+00:00"
    made = rows(f"backfill create --dag-id cron {dates}")
    assert column(rows("backfill list cron"), "id") == column(made, "id")


def test_variables(airflowctl, rows, tmp_path):
    airflowctl("variables create --key a --value 1")
    airflowctl("variables update --key a --value 2")
    (tmp_path / "variables.json").write_text('{"b": "3"}')
    airflowctl("variables import", tmp_path / "variables.json")
    assert column(rows("variables list"), "value") == ["2", "3"]


def test_pools(airflowctl, rows, tmp_path):
    airflowctl("pools create --name a --slots 1")
    airflowctl("pools update --pool a --slots 2")
    airflowctl("pools export", tmp_path / "pools.json")
    airflowctl("pools delete a")
    airflowctl("pools import --action-on-existing-key skip", tmp_path / "pools.json")
    assert column(rows("pools get a"), "slots") == ["2"]


def test_connections(airflowctl, rows, tmp_path):
    airflowctl("connections create --connection-id a --conn-type generic --password hunter22")
    airflowctl("connections update --connection-id a --conn-type generic --login ana")
    (tmp_path / "connections.json").write_text('{"b": {"conn_type": "generic", "login": "bo"}}')
    airflowctl("connections import", tmp_path / "connections.json")
    assert column(rows("connections list"), "login") == ["ana", "bo"]


def test_installation(airflowctl, rows):
    assert "baram" in airflowctl("version --remote")
    assert "LocalExecutor" in airflowctl("config get core executor")
    assert "SchedulerJob" in column(rows("jobs list"), "job_type")
