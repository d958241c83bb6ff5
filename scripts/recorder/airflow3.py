"""Records scenarios on Airflow 3, through its API. e2e/airflow3/testdata/scenarios/README.md describes their format."""

import json
import secrets
import subprocess
import urllib.error
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from recorder.files import report_failure, save
from recorder.services import TOOLS, ScenarioError, Services, environment, free_port

DRIVERS = ("psycopg2-binary==2.9.13", "asyncpg==0.32.0")
DATES = ("logical_date", "data_interval_start", "data_interval_end")


class Airflow:
    """A client of a running Airflow."""

    def __init__(self, url: str, services: Services) -> None:
        self.url = url
        self.services = services
        self.token = ""
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def send(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            with self.opener.open(request, timeout=self.services.timeout) as reply:
                return reply.status, json.loads(reply.read() or "null")
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def call(self, method: str, path: str, body: Any = None, status: int = 200) -> Any:
        got, reply = self.send(method, "/api/v2" + path, body)
        if got != status:
            raise ScenarioError(f"{method} {path} gave {got}, not {status}: {reply}")
        return reply

    def all_of(self, path: str, name: str) -> list[Any]:
        """Returns the items of every page of a list."""
        items: list[Any] = []
        while True:
            page = self.call("GET", f"{path}?offset={len(items)}&order_by=id")
            items += page[name]
            if len(items) >= page["total_entries"]:
                return items

    def wait_for_reply(self, path: str, has: dict[str, Any]) -> None:
        def matches() -> bool:
            status, reply = self.send("GET", "/api/v2" + path)
            return status == 200 and all(pick(reply, key) == value for key, value in has.items())

        self.services.wait(f"{path} to have {json.dumps(has)}", matches)

    def log_in(self, password: str) -> bool:
        """Returns False while the server is not listening yet."""
        try:
            status, reply = self.send("POST", "/auth/token", {"username": "admin", "password": password})
        except OSError:
            return False
        if status != 201:
            raise ScenarioError(f"logging in gave {status}: {reply}")
        self.token = reply["access_token"]
        return True


def pick(value: Any, path: str) -> Any:
    """Follows a path such as task_instances.*.state or assets.0.id."""
    step, _, rest = path.partition(".")
    if not step:
        return value
    if step == "*":
        return [pick(item, rest) for item in value]
    return pick(value[int(step) if isinstance(value, list) else step], rest)


def fill(step: dict[str, Any], saved: dict[str, Any]) -> Any:
    """Puts saved values in the place of their names in braces."""
    text = json.dumps(step)
    for name, value in saved.items():
        text = text.replace(f'"{{{name}}}"', json.dumps(value)).replace(f"{{{name}}}", quote(str(value), safe=""))
    return json.loads(text)


def play(airflow: Airflow, scenario: dict[str, Any]) -> list[Any]:
    """Takes a scenario's steps and waits for its runs. Returns what the steps show."""
    for dag_id in scenario["runs"]:
        airflow.call("PATCH", f"/dags/{dag_id}", {"is_paused": False})
    replies = []
    saved: dict[str, Any] = {}
    for template in scenario.get("steps", []):
        step = fill(template, saved)
        if "until" in step:
            airflow.wait_for_reply(step["until"], step["has"])
            continue
        method, path = step["call"].split(" ")
        reply = airflow.call(method, path, step.get("body"), step.get("status", 200))
        for name, where in step.get("save", {}).items():
            saved[name] = pick(reply, where)
        if "show" in step:
            replies.append({where: pick(reply, where) for where in step["show"]})
    for dag_id, count in scenario["runs"].items():
        airflow.wait_for_reply(f"/dags/{dag_id}/dagRuns?state=success&state=failed", {"total_entries": count})
    return replies


def read_runs(airflow: Airflow, dag_id: str, count: int) -> list[Any]:
    runs = airflow.all_of(f"/dags/{dag_id}/dagRuns", "dag_runs")
    if len(runs) != count:
        raise ScenarioError(f"{dag_id} has {len(runs)} runs, not {count}")
    # The sort is stable, so the runs without a logical date stay in the order in which they were made.
    runs.sort(key=lambda run: (run["logical_date"] is None, with_offset(run["logical_date"]) or ""))
    return [
        {"run_type": run["run_type"], "state": run["state"]}
        | {name: with_offset(run[name]) for name in DATES}
        | {"tasks": read_tasks(airflow, f"/dags/{dag_id}/dagRuns/{quote(run['dag_run_id'], safe='')}/taskInstances")}
        for run in runs
    ]


def with_offset(time_text: str | None) -> str | None:
    return time_text and datetime.fromisoformat(time_text).isoformat()


def read_tasks(airflow: Airflow, path: str) -> dict[str, Any]:
    tasks = {}
    for instance in airflow.all_of(path, "task_instances"):
        task_id, index = instance["task_id"], instance["map_index"]
        task = {"state": instance["state"]}
        if task_id.startswith("say"):
            status, entry = airflow.send("GET", f"/api/v2{path}/{task_id}/xcomEntries/return_value?map_index={index}")
            if status == 200:
                task["returns"] = entry["value"]
            elif status != 404:
                raise ScenarioError(f"the result of {task_id} gave {status}: {entry}")
        tasks[task_id if index < 0 else f"{task_id}[{index}]"] = task
    return dict(sorted(tasks.items()))


def settings(home: Path, port: int) -> dict[str, str]:
    """None of these changes a result."""
    return {
        "CORE__PARALLELISM": "4",
        "CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin",
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(home / "passwords.json"),
        "API__HOST": "127.0.0.1",
        "API__PORT": str(port),
        "API__BASE_URL": f"http://127.0.0.1:{port}",
        "API_AUTH__JWT_SECRET": secrets.token_hex(64),
        "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "3600",
        "DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT": "300",
        "WORKERS__EXECUTION_API_TIMEOUT": "120",
    }


@contextmanager
def running_airflow(program: Path, home: Path, database: str, timeout: float) -> Iterator[Airflow]:
    drivers = str(home / "drivers")
    install = [str(TOOLS / "sdk/bin/uv"), "pip", "install", "-q", "--system-certs"]
    subprocess.run([*install, "--python", program.with_name("python"), "--target", drivers, *DRIVERS], check=True)
    port, password = free_port(), secrets.token_hex(16)
    (home / "passwords.json").write_text(json.dumps({"admin": password}))
    env = environment(program, home, database, settings(home, port)) | {"PYTHONPATH": drivers}
    with Services(home, env, timeout) as services:
        services.run(program, "db", "migrate")
        services.start(program, "api-server")
        services.start(program, "dag-processor")
        services.start(program, "scheduler", "--skip-serve-logs")
        airflow = Airflow(f"http://127.0.0.1:{port}", services)
        services.wait("the API server", lambda: airflow.log_in(password))
        yield airflow


def record(scenarios: dict[Path, Any], program: Path, home: Path, database: str, timeout: float) -> bool:
    """Rewrites the file of each scenario that could be played, and returns whether all could."""
    with running_airflow(program, home, database, timeout) as airflow:
        return play_all(airflow, scenarios)


def play_all(airflow: Airflow, scenarios: dict[Path, Any]) -> bool:
    for scenario in scenarios.values():
        for dag_id in scenario["runs"]:
            airflow.wait_for_reply(f"/dags/{dag_id}", {"dag_id": dag_id})
    with ThreadPoolExecutor(len(scenarios)) as pool:
        try:
            plays = {path: pool.submit(play, airflow, scenario) for path, scenario in scenarios.items()}
            for played in plays.values():
                played.exception()
        finally:
            airflow.services.stopped = True  # After an interrupt, the threads must not wait on.
    # The runs are read last of all, so that one too many has had the most time to appear.
    complete = True
    for path, scenario in scenarios.items():
        try:
            replies = plays[path].result()
            expect = {dag_id: read_runs(airflow, dag_id, count) for dag_id, count in scenario["runs"].items()}
        except (ScenarioError, LookupError, OSError) as error:
            report_failure(path, error)
            complete = False
            continue
        recorded = {key: value for key, value in scenario.items() if key not in ("replies", "expect")}
        if replies:
            recorded["replies"] = replies
        save(path, recorded | {"expect": expect}, indent=1)
    return complete
