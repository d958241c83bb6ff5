"""The rules that give a task instance its priority."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from . import registered


class PriorityWeightStrategy(ABC):
    @abstractmethod
    def get_weight(self, ti: Any) -> int: ...

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> PriorityWeightStrategy:
        return cls(**data)

    def serialize(self) -> dict[str, Any]:
        return {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.serialize() == other.serialize()


def _with_relatives(task: Any, *, upstream: bool) -> int:
    relatives = task.get_flat_relatives(upstream=upstream) if task.has_dag() else ()
    return sum(int(each.priority_weight) for each in (task, *relatives))


class _AbsolutePriorityWeightStrategy(PriorityWeightStrategy):
    def get_weight(self, ti: Any) -> int:
        return int(ti.task.priority_weight)


class _DownstreamPriorityWeightStrategy(PriorityWeightStrategy):
    def get_weight(self, ti: Any) -> int:
        return _with_relatives(ti.task, upstream=False)


class _UpstreamPriorityWeightStrategy(PriorityWeightStrategy):
    def get_weight(self, ti: Any) -> int:
        return _with_relatives(ti.task, upstream=True)


airflow_priority_weight_strategies: dict[str, type[PriorityWeightStrategy]] = {
    "absolute": _AbsolutePriorityWeightStrategy,
    "downstream": _DownstreamPriorityWeightStrategy,
    "upstream": _UpstreamPriorityWeightStrategy,
}
airflow_priority_weight_strategies_classes = {kind: name for name, kind in airflow_priority_weight_strategies.items()}


def validate_and_load_priority_weight_strategy(priority_weight_strategy: Any) -> PriorityWeightStrategy:
    """Takes a rule's name, or a registered class, its name or an instance. As in Airflow, it makes a new one."""
    rule = priority_weight_strategy or "absolute"
    if isinstance(rule, str):
        name = getattr(rule, "value", rule)
        kind = airflow_priority_weight_strategies.get(name) or registered.find(name, "priority_weight_strategies")
    else:
        kind = rule if isinstance(rule, type) else type(rule)
        if kind not in airflow_priority_weight_strategies_classes:
            registered.name_of(kind, "priority_weight_strategies")
    return kind()


__all__ = [
    "PriorityWeightStrategy",
    "_AbsolutePriorityWeightStrategy",
    "_DownstreamPriorityWeightStrategy",
    "_UpstreamPriorityWeightStrategy",
    "airflow_priority_weight_strategies",
    "airflow_priority_weight_strategies_classes",
    "validate_and_load_priority_weight_strategy",
]
