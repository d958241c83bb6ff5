"""A team's own tests, in team/checks.py, pass on the SDK as they do on Airflow."""

import subprocess
import sys
from pathlib import Path

TEAM = Path(__file__).parent / "team"


def environment(airflow2, home):
    return {
        **airflow2.environment,
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(TEAM / "dags"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def run(command, variables):
    done = subprocess.run(command, env=variables, cwd=TEAM, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout[-20_000:]


def run_checks(python, variables):
    # Without this folder's configuration, which would put the SDK in Airflow's place.
    options = ["-c", "/dev/null", "--rootdir=.", "--noconftest", "-p", "no:cacheprovider", "--show-capture=no"]
    run([python, "-m", "pytest", "-q", "--tb=short", "--disable-warnings", *options, "checks.py"], variables)


def test_on_airflow(airflow2, tmp_path):
    variables = environment(airflow2, tmp_path)
    run([airflow2.python, "-m", "airflow", "db", "migrate"], variables)
    run_checks(airflow2.python, variables)


def test_on_the_installed_sdk(airflow2, tmp_path):
    packages = tmp_path / "packages"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", packages, TEAM.parents[1]], check=True
    )
    (tmp_path / "sitecustomize.py").write_text(f"import site; site.addsitedir({str(packages)!r})")
    run_checks(sys.executable, {**environment(airflow2, tmp_path), "PYTHONPATH": str(tmp_path)})
