"""Lets a program whose variables replace its task's still import airflow. See runtime/program.py."""

from __future__ import annotations

import os
from collections.abc import Mapping

_PASSED_ON = ("BARAM_AIRFLOW_HOOK", "BARAM_TASK_SOCKET", "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN")


def with_airflow(env: Mapping[str, str]) -> dict[str, str]:
    """Returns env with what the Go side adds for a command that it runs itself."""
    hook = os.environ.get("BARAM_AIRFLOW_HOOK")
    if not hook:
        return dict(env)
    others = [folder for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder and folder != hook]
    passed_on = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return {**env, **passed_on, "PYTHONPATH": os.pathsep.join([hook, *others])}
