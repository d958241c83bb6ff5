"""What counts as a read of the world outside an upload. Each file loads in a process of its own, as in a parse."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

_LOADER = """
import json, os, sys
import baram_sdk
baram_sdk.install()
import airflow.operators.bash, pendulum
from baram_sdk.runtime import loading, reads

root, reports = sys.argv[1], {}
for name in sorted(os.listdir(f"{root}/dags")):
    answer, out = os.pipe()
    if os.fork() == 0:
        try:
            loading.enter(root, f"dags/{name}")
            with reads.watching() as seen:
                loading.run_file(f"dags/{name}")
            os.write(out, json.dumps(seen.first()).encode())
        except BaseException as error:
            os.write(out, json.dumps(repr(error)).encode())
        os._exit(0)
    reports[name] = json.loads(os.read(answer, 65536))
    os.wait()
print(json.dumps(reports))
"""

_ORDINARY = """
import datetime, decimal, json, logging, os, pathlib, random, time, urllib.request, uuid, warnings, zoneinfo
import pendulum
from airflow import DAG
from airflow.datasets import Dataset
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.sensors.filesystem import FileSensor
from airflow.utils import timezone

logging.getLogger(__name__).warning("loading")
warnings.warn("old")
here = pathlib.Path(__file__).resolve()
text = here.read_text() + str(os.listdir(here.parent)) + os.environ["BARAM_FILES"]
times = timezone.datetime(2024, 1, 1), zoneinfo.ZoneInfo("Asia/Tokyo"), time.gmtime(0), random.Random(1).random()
assert datetime.date(2024, 1, 1).strftime("%Y") == "2024"
with DAG("a", start_date=pendulum.datetime(2024, 1, 1, tz="Europe/Paris"), schedule="@daily"):
    @task
    def now(item):
        return time.time()
    first = BashOperator(task_id="a", bash_command="date", outlets=[Dataset("s3://a/b")])
    first >> FileSensor(task_id="b", filepath="/x") >> now.expand(item=[1, 2])
"""

_READS = {
    "import time; time.time()": "reads the clock",
    "from time import strftime; strftime('%Y')": "reads the clock",
    "from datetime import datetime; datetime.now()": "reads the clock",
    "from datetime import datetime; datetime.today()": "reads the clock",
    "from datetime import date; date.today()": "reads the clock",
    "import pendulum; pendulum.now('UTC')": "reads the clock",
    "from airflow.utils.dates import days_ago; days_ago(1)": "reads the clock",
    "from airflow.utils import timezone; timezone.utcnow()": "reads the clock",
    "import random; random.choice([1, 2])": "draws a random value",
    "import random; random.Random().random()": "draws a random value",
    "import secrets; secrets.token_hex()": "draws a random value",
    "import uuid; uuid.uuid4()": "draws a random value",
    "import os; os.getenv('STAGE')": "reads the environment STAGE",
    "import os; dict(os.environ)": "reads the environment",
    "import os; os.environ['STAGE'] = 'prod'": "changes the environment STAGE",
    "from airflow.models import Variable; Variable.get('region')": "reads the variable region",
    "from airflow.hooks.base import BaseHook; BaseHook.get_connection('crm')": "reads the connection crm",
    "from airflow.configuration import conf; conf.get('a', 'b', fallback=1)": "reads Airflow's setting AIRFLOW__A__B",
    "import os; os.path.exists('/no/such')": "reads the path /no/such",
    "import pathlib; pathlib.Path('/no/such').exists()": "reads the path /no/such",
    "import glob; glob.glob('/no/such/*.yaml')": "reads the path /no/such",
    "open('made', 'w').close()": "changes the path made",
    "import os; os.getcwd()": "uses the working directory",
    "import socket; socket.getaddrinfo('127.0.0.1', 1)": "uses the network",
    "import os; os.system('true')": "starts a process",
    "import socket; socket.gethostname()": "asks about the machine",
    "import psycopg2; psycopg2.connect('host=127.0.0.1')": "uses the network",
    "import shared": "imports OUTSIDE/shared.py",
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str | None]:
    root, outside = tmp_path_factory.mktemp("upload"), tmp_path_factory.mktemp("outside")
    (outside / "shared.py").write_text("")
    (root / "dags").mkdir()
    (root / "psycopg2.py").write_text("connect = len")  # Like the client, a function that is written in C.
    (root / "dags/ordinary.py").write_text(_ORDINARY)
    (root / "dags/importer.py").write_text("import helper\nhelper.stamp()")
    (root / "helper.py").write_text("import time\ndef stamp():\n    return time.time()")
    for number, source in enumerate(_READS):
        (root / f"dags/{number}.py").write_text(f"\n{source}")
    environment = {
        "PYTHONPATH": f"{Path(__file__).parent.parent}:{outside}",
        "AIRFLOW_VAR_REGION": "north",
        "AIRFLOW_CONN_CRM": "http://crm",
    }
    command = [sys.executable, "-B", "-c", _LOADER, str(root)]
    output = subprocess.check_output(command, env=environment, cwd=outside, text=True)
    return dict(json.loads(output.replace(str(outside), "OUTSIDE")))


def test_an_ordinary_file_reads_nothing(reports: dict[str, str | None]) -> None:
    assert reports["ordinary.py"] is None


def test_a_read_is_placed_in_the_module_that_makes_it(reports: dict[str, str | None]) -> None:
    assert reports["importer.py"] == "line 3 of helper.py reads the clock"


@pytest.mark.parametrize(("number", "source"), list(enumerate(_READS)))
def test_a_read_is_seen(reports: dict[str, str | None], number: int, source: str) -> None:
    assert reports[f"{number}.py"] == f"line 2 of dags/{number}.py {_READS[source]}"
