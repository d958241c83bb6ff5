"""Keeps the commands of Airflow's Bash operator and sensor in the task's session.

Airflow starts a new session for each, where Baram could not find it to end it with its task. A process group of its own
serves the operator's on_kill just as well.
"""

from __future__ import annotations

import os
import subprocess
import sys
from typing import Any

from airflow.providers.standard.hooks import subprocess as hook
from airflow.providers.standard.sensors import bash as sensor


def _start_in_own_group(*args: Any, **options: Any) -> subprocess.Popen[bytes]:
    options.pop("start_new_session", None)
    options.pop("preexec_fn", None)  # That is where older releases call setsid.
    options.update({"process_group": 0} if sys.version_info >= (3, 11) else {"preexec_fn": os.setpgrp})
    return subprocess.Popen(*args, **options)


def install() -> None:
    hook.Popen = sensor.Popen = _start_in_own_group
