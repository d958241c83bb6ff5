"""A task's priority, as a document has it.

The scheduler never runs Python to order its queue. So a team's own strategy is asked at the upload, once for each try.
"""

from __future__ import annotations

from typing import Any

from .. import priorities
from ..baseoperator import BaseOperator
from ..exceptions import UnsupportedError

# Clears add tries beyond a task's retries. Those past this many keep the priority of the last.
_TRIES_BY_CLEARS = 50
_MOST_TRIES = 1000
_HEAVIEST = 2**31 - 1

_COPIED_FROM_TASK = ("task_id", "dag_id", "pool", "pool_slots", "queue", "run_as_user", "executor", "executor_config")


class _Instance:
    """Has what the instances of a task share in every run, and notes what else a strategy has asked for."""

    def __init__(self, task: BaseOperator, try_number: int) -> None:
        self.task = task
        self.try_number = try_number
        self._unknown: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name in _COPIED_FROM_TASK:
            return getattr(self.task, name)
        if name == "map_index" and not (self.task._baram_expansion or self.task._baram_mapped_group):
            return -1
        self._unknown.append(name)
        raise AttributeError(name)


def of_task(task: BaseOperator) -> dict[str, Any]:
    strategy = priorities.validate_and_load_priority_weight_strategy(task.weight_rule)
    if rule := priorities.airflow_priority_weight_strategies_classes.get(type(strategy)):
        return {"priority_weight": task.priority_weight, "weight_rule": rule}
    tries = min((task.retries or 0) + _TRIES_BY_CLEARS, _MOST_TRIES)
    weights = [_weigh(strategy, task, try_number) for try_number in range(tries)]
    while len(weights) > 1 and weights[-1] == weights[-2]:
        weights.pop()
    return {"priority_weight": task.priority_weight, "priority_by_try": weights}


def _weigh(strategy: priorities.PriorityWeightStrategy, task: BaseOperator, try_number: int) -> int:
    instance = _Instance(task, try_number)
    try:
        weight = strategy.get_weight(instance)
    finally:  # The strategy may have caught the AttributeError.
        if instance._unknown:
            raise UnsupportedError(
                f"the weight_rule {type(strategy).__name__}, in task {task.task_id!r}, "
                f"reads ti.{instance._unknown[0]}, which is not supported: use only ti.task and ti.try_number"
            )
    return max(-_HEAVIEST - 1, min(round(weight), _HEAVIEST))
