"""Starts, watches and stops the programs that a recording needs."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

TOOLS = Path(__file__).absolute().parents[2] / ".tools"
POLL_SECONDS = 3  # The recorder shares the processors with Airflow's tasks.


class ScenarioError(Exception):
    """Airflow did not do what a scenario needs."""


class Services(ExitStack):
    """Airflow's running programs. Leaving the context stops them."""

    def __init__(self, home: Path, env: dict[str, str], timeout: float) -> None:
        super().__init__()
        self.home = home
        self.env = env
        self.timeout = timeout
        self.processes: list[subprocess.Popen[bytes]] = []
        self.stopped = False

    def run(self, program: Path, command: str, *args: str) -> None:
        """Runs one of Airflow's commands to its end."""
        with (self.home / f"{command}.log").open("wb") as output:
            subprocess.run([program, command, *args], env=self.env, stdout=output, stderr=output, check=True)

    def start(self, program: Path, command: str, *args: str) -> None:
        with (self.home / f"{command}.log").open("wb") as output:
            process = subprocess.Popen(
                [program, command, *args], env=self.env, stdout=output, stderr=output, start_new_session=True
            )
        self.processes.append(process)
        self.callback(stop, process)

    def wait(self, what: str, happened: Callable[[], bool]) -> None:
        deadline = time.monotonic() + self.timeout
        while not happened():
            if any(process.poll() is not None for process in self.processes):
                raise ScenarioError("a service of Airflow has died; see its log")
            if self.stopped or time.monotonic() > deadline:
                raise ScenarioError(f"waited in vain for {what}")
            time.sleep(POLL_SECONDS)


def stop(process: subprocess.Popen[bytes], seconds: float = 20) -> None:
    """Stops a program that leads a session, with its children."""
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def environment(program: Path, home: Path, database: str, settings: dict[str, str]) -> dict[str, str]:
    """Returns Airflow's environment. No setting of the caller's gets in."""
    common = {
        "DATABASE__SQL_ALCHEMY_CONN": database,
        "CORE__LOAD_EXAMPLES": "False",
        "CORE__DAGBAG_IMPORT_TIMEOUT": "300",
    }
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
    return (
        inherited
        | {f"AIRFLOW__{name}": value for name, value in (common | settings).items()}
        | {"AIRFLOW_HOME": str(home), "no_proxy": "127.0.0.1"}
        | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


@contextmanager
def running_postgres() -> Iterator[str]:
    """Gives the URL of an empty database."""
    programs = Path(shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default="initdb")).parent
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="postgres-") as data:
        if owner:
            shutil.chown(data, owner)

        def run(program: str, *args: str) -> None:
            subprocess.run([programs / program, "-D", data, *args], user=owner, cwd=data, stdout=subprocess.DEVNULL, check=True)

        run("initdb", "--no-sync", "--auth=trust", "--username=airflow", "--encoding=UTF8", "--locale=C")
        run("pg_ctl", "start", "-l", f"{data}/log", "-o", f"-F -h 127.0.0.1 -p {port} -k {data}")
        try:
            yield f"postgresql+psycopg2://airflow@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
