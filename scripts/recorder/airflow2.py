"""Records scenarios on Airflow 2. e2e/python/testdata/scenarios/README.md describes their format.

No webserver runs. This module prepares the environment, and airflow2_player then works on Airflow's models.
"""

import subprocess
from pathlib import Path
from typing import Any

from recorder.services import environment, stop

# None of these changes a result.
SETTINGS = {
    "CORE__EXECUTOR": "LocalExecutor",
    "CORE__PARALLELISM": "3",
    "CORE__DAG_FILE_PROCESSOR_TIMEOUT": "300",
    "EMAIL__EMAIL_BACKEND": f"{__name__}.print_mail",
    "SCHEDULER__MIN_FILE_PROCESS_INTERVAL": "3600",
    "SCHEDULER__SCHEDULER_HEALTH_CHECK_THRESHOLD": "300",
    "TRIGGERER__TRIGGERER_HEALTH_CHECK_THRESHOLD": "300",
    "USAGE_DATA_COLLECTION__ENABLED": "False",  # Releases of 2.10 report their use unless told not to.
}


def print_mail(to: object, subject: str, *_: object, **__: object) -> None:
    """Takes the place of Airflow's mail backend, so that a recording sends nothing."""
    print(f"Mail to {to}: {subject}")


def record(scenarios: dict[Path, Any], program: Path, home: Path, database: str, timeout: float) -> bool:
    """Rewrites the file of each scenario that could be played, and returns whether all could."""
    env = environment(program, home, database, SETTINGS) | {"PYTHONPATH": str(Path(__file__).absolute().parent.parent)}
    for scenario in scenarios.values():
        env |= scenario.get("environment", {})
    command = [program.with_name("python"), "-m", "recorder.airflow2_player", program, str(timeout), *scenarios]
    player = subprocess.Popen([str(word) for word in command], env=env, start_new_session=True)
    try:
        return player.wait() == 0
    finally:
        stop(player, seconds=60)  # It has two services of its own to stop.
