"""Which of Airflow's cluster policies an installation or an upload has."""

from __future__ import annotations

import functools
from typing import Any

from airflow import policies, settings

from .arguments import Unsupported


def _manager() -> Any:
    if hasattr(settings, "get_policy_plugin_manager"):
        return settings.get_policy_plugin_manager()
    return settings.POLICY_PLUGIN_MANAGER  # Airflow 3.1


@functools.cache
def has(name: str) -> bool:
    callers = getattr(_manager().hook, name).get_hookimpls()
    return any(caller.plugin is not policies.DefaultPolicy for caller in callers)


def check() -> None:
    """Airflow's scheduler calls this one, with a row of its database."""
    if has("task_instance_mutation_hook"):
        raise Unsupported("the cluster policy task_instance_mutation_hook", "make the change in a task_policy")
