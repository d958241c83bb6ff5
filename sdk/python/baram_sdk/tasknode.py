"""A task's place in its DAG: its relatives, its setups and teardowns, and the groups around it."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

from . import graph, rules
from .exceptions import AirflowException
from .helpers import as_list
from .states import NOTSET, TriggerRule, WeightRule
from .xcomarg import Expansion, producers

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dag import DAG
    from .groups import TaskGroup


class TaskNode(graph.DAGNode):
    """The part of BaseOperator that knows the graph."""

    task_id: str
    owner: str
    task_display_name: str
    trigger_rule: TriggerRule
    priority_weight: int
    weight_rule: Any
    is_setup = is_teardown = on_failure_fail_dagrun = False

    _dag: DAG | None = None
    _baram_expansion: Expansion | None = None
    # One instance of a mapped task has the DAG, and the DAG does not have it.
    _baram_from_mapped = False

    @property
    def _baram_task(self) -> BaseOperator:
        return cast("BaseOperator", self)

    def get_dag(self) -> DAG | None:
        return self._dag

    @property
    def dag(self) -> DAG:
        if self._dag is None:
            raise AirflowException(f"the task {self.task_id!r} is in no DAG")
        return self._dag

    @dag.setter
    def dag(self, dag: DAG | None) -> None:
        if dag is not None and self._dag is not None and self._dag is not dag:
            raise AirflowException(f"the task {self.task_id!r} is in {self._dag} and cannot also be in {dag}")
        self._dag = dag
        if dag is not None and not self._baram_from_mapped:
            dag.add_task(self._baram_task)

    @property
    def dag_id(self) -> str:
        return self._dag.dag_id if self._dag else f"adhoc_{self.owner}"

    @property
    def node_id(self) -> str:
        return self.task_id

    @functools.cached_property  # Which a subclass can also assign, for a label of its own.
    def label(self) -> str:
        if self.task_display_name != self.task_id or not self.task_group:
            return self.task_display_name
        return self.task_id.removeprefix(self.task_group.child_id(""))

    @property
    def roots(self) -> Sequence[BaseOperator]:
        return [self._baram_task]

    leaves = roots

    def _baram_join(self, others: list[graph.DependencyMixin], upstream: bool, label: Any) -> None:
        relatives: list[BaseOperator] = []
        for other in others:
            other.update_relative(self, not upstream)
            relatives += other.leaves if upstream else other.roots
        for relative in relatives:
            if not isinstance(relative, TaskNode):  # A label that has been joined before, and is joined again.
                rules.reject(AirflowException(f"an edge joins tasks, not {relative!r}: give each edge its own Label"))
            elif upstream:
                graph.link(relative, self._baram_task, label)
            else:
                graph.link(self._baram_task, relative, label)

    def set_xcomargs_dependencies(self) -> None:
        if parents := [task for task in producers(self) if task is not self]:
            self.set_upstream(parents)

    def get_flat_relative_ids(self, upstream: bool = False) -> set[str]:
        found: set[str] = set()
        pending = list(self.get_direct_relative_ids(upstream))
        while pending:
            if (task_id := pending.pop()) not in found:
                found.add(task_id)
                pending.extend(self.dag.task_dict[task_id].get_direct_relative_ids(upstream))
        return found

    def get_flat_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        return self._baram_tasks(self.get_flat_relative_ids(upstream=upstream))

    @property
    def priority_weight_total(self) -> int:
        if self.weight_rule == WeightRule.ABSOLUTE:
            return self.priority_weight
        relatives = self.get_flat_relatives(upstream=self.weight_rule == WeightRule.UPSTREAM)
        return self.priority_weight + sum(task.priority_weight for task in relatives)

    def __enter__(self) -> graph.SetupScope:
        return graph.SetupScope([self]).__enter__()

    def __exit__(self, *details: object) -> None:
        graph.open_scopes[-1].__exit__(*details)

    def as_setup(self) -> BaseOperator:
        self.is_setup = True
        return self._baram_task

    def as_teardown(self, *, setups: Any = NOTSET, on_failure_fail_dagrun: Any = NOTSET) -> BaseOperator:
        self.is_teardown = True
        self.trigger_rule = TriggerRule.ALL_DONE_SETUP_SUCCESS
        if on_failure_fail_dagrun is not NOTSET:
            self.on_failure_fail_dagrun = on_failure_fail_dagrun
        for setup in () if setups is NOTSET else as_list(setups):
            setup.as_setup() >> self
        return self._baram_task

    def _baram_teardowns_of(self, setup: BaseOperator) -> list[BaseOperator]:
        return [task for task in setup.downstream_list if task.is_teardown and task is not self]

    def get_upstreams_follow_setups(self) -> Iterator[BaseOperator]:
        for task in self.get_flat_relatives(upstream=True):
            yield task
            if task.is_setup:
                yield from self._baram_teardowns_of(task)

    def get_upstreams_only_setups(self) -> Iterator[BaseOperator]:
        """Yields the setups whose work this task is: those with no teardown, or with one that comes after it."""
        later = self.get_flat_relative_ids(upstream=False)
        for task in self.get_flat_relatives(upstream=True):
            teardowns = {child.task_id for child in task.downstream_list if child.is_teardown}
            if task.is_setup and (not teardowns or teardowns & later):
                yield task

    def get_upstreams_only_setups_and_teardowns(self) -> Iterator[BaseOperator]:
        for setup in self.get_upstreams_only_setups():
            yield setup
            yield from self._baram_teardowns_of(setup)

    @property
    def _baram_mapped_group(self) -> TaskGroup | None:
        return self.task_group and self.task_group._baram_mapped_group

    def get_closest_mapped_task_group(self) -> TaskGroup | None:
        return self._baram_mapped_group

    def iter_mapped_task_groups(self) -> Iterator[TaskGroup]:
        return self.task_group.iter_mapped_task_groups() if self.task_group else iter(())

    def get_needs_expansion(self) -> bool:
        return bool(self._baram_expansion or self._baram_mapped_group)

    def iter_mapped_dependants(self) -> Iterator[Any]:
        """Yields the tasks and groups that expand over this task's result."""
        nodes: list[Any] = [*self.dag.tasks, *self.dag.task_group_dict.values()]
        for node in nodes:
            expansion = node._baram_expansion
            if expansion and any(task.task_id == self.task_id for task in producers(expansion.arguments)):
                yield node
