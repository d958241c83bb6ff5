"""Plays scenarios on Airflow 2's scheduler and triggerer. It runs in Airflow's interpreter and environment.

Its arguments are Airflow's program, the timeout of each wait, and the scenarios' JSON files.
"""

import json
import os
import re
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

from airflow.api.common.trigger_dag import trigger_dag
from airflow.exceptions import AirflowException
from airflow.models import DagModel, DagRun, Variable, XCom
from airflow.models.errors import ParseImportError
from airflow.settings import DAGS_FOLDER
from airflow.utils.session import create_session

from recorder import files
from recorder.services import ScenarioError, Services

# With more, a scenario's sensors and timeouts would mostly measure the wait for a slot.
SCENARIOS_AT_ONCE = 4
# How long no run must be going before all are taken to have ended. A dataset's run starts a little after its event.
QUIET_SECONDS = 20
AIRFLOWS_OWN_KEYS = ("skipmixin_key", "trigger_run_id", "trigger_logical_date_iso")
BRANCHING_OPERATOR = re.compile("Branch|ShortCircuit")


def dags_of(path: Path) -> list[str]:
    """Returns the ids of a scenario's DAGs, or none while Airflow has not yet loaded its file."""
    file = str(Path(DAGS_FOLDER, path.stem + ".py"))
    with create_session() as session:
        error = session.query(ParseImportError).filter_by(filename=file).first()
        if error:
            raise ScenarioError(error.stacktrace)
        return sorted(dag.dag_id for dag in session.query(DagModel).filter_by(fileloc=file))


def have_ended(dag_ids: list[str]) -> bool:
    return all(run.state in ("success", "failed") for run in DagRun.find(dag_id=dag_ids))


def play(services: Services, path: Path, trigger: dict[str, Any]) -> list[str]:
    """Starts a scenario and waits for its runs. Returns the ids of its DAGs."""
    services.wait("the file to load", lambda: bool(dags_of(path)))
    dag_ids = dags_of(path)
    for dag_id in dag_ids:
        DagModel.get_dagmodel(dag_id).set_is_paused(False)
    trigger_dag(trigger["dag_id"], conf=trigger["conf"], execution_date=datetime.fromisoformat(trigger["logical_date"]))
    services.wait("the runs to end", lambda: have_ended(dag_ids))
    print(f"{path}: played", flush=True)
    return dag_ids


def wait_for_quiet(services: Services, dag_ids: list[str]) -> None:
    """Waits for the runs that started after the others of their scenario had ended."""
    last_busy = time.monotonic()

    def is_quiet() -> bool:
        nonlocal last_busy
        if not have_ended(dag_ids):
            last_busy = time.monotonic()
        return time.monotonic() - last_busy > QUIET_SECONDS

    services.wait("the last runs to end", is_quiet)


def read_runs(dag_ids: list[str]) -> dict[str, Any]:
    expect = {}
    for dag_id in dag_ids:
        runs = sorted(DagRun.find(dag_id=dag_id), key=lambda run: run.execution_date)
        for index, run in enumerate(runs):
            name = dag_id if len(runs) == 1 else f"{dag_id}[{index}]"
            expect[name] = {"state": run.state, "tasks": read_tasks(run)}
    return expect


def read_tasks(run: Any) -> dict[str, Any]:
    tasks = {}
    for instance in sorted(run.get_task_instances(), key=lambda instance: (instance.task_id, instance.map_index)):
        task = {"state": instance.state}
        if instance.job_id is not None:  # A process has run it.
            task["try_number"] = instance.try_number
        xcoms = read_xcoms(instance)
        if xcoms:
            task["xcom"] = xcoms
        name = instance.task_id if instance.map_index < 0 else f"{instance.task_id}[{instance.map_index}]"
        tasks[name] = task
    return tasks


def read_xcoms(instance: Any) -> dict[str, Any]:
    owner = {name: getattr(instance, name) for name in ("dag_id", "run_id", "task_id", "map_index")}
    with create_session() as session:
        rows = session.query(XCom.key, XCom.value).filter_by(**owner).order_by(XCom.key).all()
    xcoms = {}
    for key, stored in rows:
        if key in AIRFLOWS_OWN_KEYS or (key == "return_value" and BRANCHING_OPERATOR.search(instance.operator)):
            continue
        value = json.loads(stored)
        if is_plain_json(value):
            xcoms[key] = value
    return xcoms


def is_plain_json(value: Any) -> bool:
    """Returns False if the value holds NaN, an infinity, text that is not Unicode, or an object that Airflow has encoded."""
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        return False
    return b'"__classname__"' not in text


def play_all(services: Services, scenarios: dict[Path, Any]) -> dict[Path, list[str]]:
    """Returns the ids of the DAGs of each scenario that could be played."""
    played = {}
    with ThreadPoolExecutor(SCENARIOS_AT_ONCE) as pool:
        plays = {path: pool.submit(play, services, path, scenario["trigger"]) for path, scenario in scenarios.items()}
        try:
            for path, outcome in plays.items():
                try:
                    played[path] = outcome.result()
                except (ScenarioError, AirflowException, ValueError) as error:
                    files.report_failure(path, error)
        except BaseException:
            services.stopped = True  # After an interrupt, the threads must not wait on.
            pool.shutdown(cancel_futures=True)
            raise
    return played


def main(program: str, timeout: str, *paths: str) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the services are stopped too.
    scenarios = files.load([Path(path) for path in paths])
    with Services(Path(os.environ["AIRFLOW_HOME"]), dict(os.environ), float(timeout)) as services:
        services.run(Path(program), "db", "migrate")
        for scenario in scenarios.values():
            for key, value in scenario.get("variables", {}).items():
                Variable.set(key, value)
        services.start(Path(program), "scheduler", "--skip-serve-logs")
        services.start(Path(program), "triggerer", "--skip-serve-logs")
        played = play_all(services, scenarios)
        if played:
            wait_for_quiet(services, [dag_id for dag_ids in played.values() for dag_id in dag_ids])
    for path, dag_ids in played.items():
        files.save(path, scenarios[path] | {"expect": read_runs(dag_ids)}, indent=2)
    return 0 if len(played) == len(scenarios) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
