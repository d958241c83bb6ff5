"""Edges between tasks, and the DAG and group that a new task falls into."""

from __future__ import annotations

import graphlib
import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from . import rules
from .exceptions import AirflowDagCycleException, AirflowException
from .helpers import as_list

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dag import DAG
    from .groups import TaskGroup

T = TypeVar("T")

# The open `with` blocks, innermost last.
open_dags: list[DAG] = []
open_groups: list[TaskGroup] = []
open_scopes: list[SetupScope] = []


def placement(dag: DAG | None, group: TaskGroup | None) -> tuple[DAG | None, TaskGroup | None]:
    """Completes the dag and task_group arguments from the open blocks."""
    if dag is None:
        dag = group.dag if group else open_dags[-1] if open_dags else open_groups[-1].dag if open_groups else None
    if group is None and dag is not None:
        group = open_groups[-1] if open_groups and open_groups[-1].dag is dag else dag.task_group
    return dag, group


class DependencyMixin:
    """Whatever can stand beside >>: a task, its output, a group or a label."""

    @property
    def roots(self) -> Sequence[Any]:
        raise NotImplementedError

    @property
    def leaves(self) -> Sequence[Any]:
        raise NotImplementedError

    def _baram_join(self, others: list[DependencyMixin], upstream: bool, label: EdgeModifier | None) -> None:
        """Makes the others come before this, or after it."""
        raise NotImplementedError

    def update_relative(self, other: Any, upstream: bool = True, edge_modifier: EdgeModifier | None = None) -> None:
        """Hears that a task has joined itself to this."""

    def set_downstream(self, task_or_task_list: Any, edge_modifier: EdgeModifier | None = None) -> None:
        self._baram_join(_ends(task_or_task_list), False, edge_modifier)

    def set_upstream(self, task_or_task_list: Any, edge_modifier: EdgeModifier | None = None) -> None:
        self._baram_join(_ends(task_or_task_list), True, edge_modifier)

    def __rshift__(self, other: T) -> T:
        self.set_downstream([other] if other is None else other)
        return other

    def __lshift__(self, other: T) -> T:
        self.set_upstream([other] if other is None else other)
        return other

    def __rrshift__(self: T, other: Any) -> T:
        self << other
        return self

    def __rlshift__(self: T, other: Any) -> T:
        self >> other
        return self


def _ends(given: Any) -> list[DependencyMixin]:
    ends = [given] if isinstance(given, DependencyMixin) else as_list(given)
    for end in ends:
        if not isinstance(end, DependencyMixin):
            raise AirflowException(f"an edge joins tasks or groups, not {end!r}")
    return ends


class DAGNode(DependencyMixin):
    """A task or a group."""

    task_group: TaskGroup | None = None
    upstream_task_ids: set[str]
    downstream_task_ids: set[str]

    def get_dag(self) -> DAG | None:
        raise NotImplementedError

    def has_dag(self) -> bool:
        return self.get_dag() is not None

    def get_direct_relative_ids(self, upstream: bool = False) -> set[str]:
        return self.upstream_task_ids if upstream else self.downstream_task_ids

    def get_direct_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        return self._baram_tasks(self.get_direct_relative_ids(upstream))

    @property
    def upstream_list(self) -> list[BaseOperator]:
        return self.get_direct_relatives(upstream=True)

    @property
    def downstream_list(self) -> list[BaseOperator]:
        return self.get_direct_relatives()

    def _baram_tasks(self, task_ids: Iterable[str]) -> list[BaseOperator]:
        dag = self.get_dag()
        return [dag.task_dict[task_id] for task_id in sorted(task_ids)] if dag else []


def link(parent: BaseOperator, child: BaseOperator, label: EdgeModifier | None) -> None:
    dag = parent.get_dag() or child.get_dag()
    if dag is None:
        raise AirflowException(f"{parent.task_id} and {child.task_id} are in no DAG: pass dag=, or use `with DAG`")
    if parent.get_dag() is not child.get_dag():
        parent.dag = child.dag = dag
    parent.downstream_task_ids.add(child.task_id)
    child.upstream_task_ids.add(parent.task_id)
    if label:
        label.add_edge_info(dag, parent.task_id, child.task_id)


class EdgeModifier(DependencyMixin):
    """A label on an edge, which joins its two sides."""

    def __init__(self, label: str | None = None) -> None:
        self.label = label
        self._before: list[Any] = []
        self._after: list[Any] = []

    @property
    def roots(self) -> Sequence[Any]:
        return self._after

    @property
    def leaves(self) -> Sequence[Any]:
        return self._before

    def update_relative(self, other: Any, upstream: bool = True, edge_modifier: EdgeModifier | None = None) -> None:
        self._baram_join([other], upstream, None)

    def _baram_join(self, others: list[DependencyMixin], upstream: bool, label: EdgeModifier | None) -> None:
        (self._before if upstream else self._after).extend(others)
        if self._before and self._after:
            self._widen_to_groups()
        for node in list(self._after if upstream else self._before):
            node._baram_join(others, upstream, self)

    def _widen_to_groups(self) -> None:
        """As in Airflow, where a label crosses the border of a group, the group takes the place of its member."""
        members = (getattr(node, "operator", node) for node in (*self._before, *self._after))
        if len({member.task_group for member in members if member.task_group}) == 1:
            return
        self._before = [_group_around(node) for node in self._before]
        self._after = [_group_around(node) for node in self._after]

    def add_edge_info(self, dag: DAG, upstream_id: str, downstream_id: str) -> None:
        dag.set_edge_info(upstream_id, downstream_id, {"label": self.label})


def _group_around(node: Any) -> Any:
    group = node.task_group if isinstance(node, DAGNode) else None
    return group if group and not group.is_root else node


Label = EdgeModifier


def chain(*tasks: Any) -> None:
    """Joins each argument to the next. Two lists are joined item by item."""
    for before, after in itertools.pairwise(tasks):
        if isinstance(before, DependencyMixin):
            before.set_downstream(after)
        elif isinstance(after, DependencyMixin):
            after.set_upstream(before)
        elif len(before) != len(after):
            raise AirflowException(f"chain cannot pair a list of {len(before)} with a list of {len(after)}")
        else:
            for parent, child in zip(before, after, strict=True):
                parent.set_downstream(child)


def chain_linear(*elements: Any) -> None:
    """Joins everything in each argument to everything in the next."""
    if any(isinstance(element, EdgeModifier) for element in elements):
        rules.reject(ValueError("chain_linear takes no Label"))
    # As in Airflow, an empty list breaks the chain.
    pairs = [(_ends(before), after) for before, after in itertools.pairwise(elements) if _ends(before)]
    if not pairs:
        rules.reject(ValueError("chain_linear has nothing to join: write chain_linear(*tasks) for a list"))
    for before, after in pairs:
        cross_downstream(before, after)


def cross_downstream(from_tasks: Iterable[Any], to_tasks: Any) -> None:
    for task in from_tasks:
        task.set_downstream(to_tasks)


class SetupScope:
    """`with teardown:` or `with setup:`. The tasks made inside come after the setups and before the teardowns."""

    def __init__(self, ends: Iterable[Any]) -> None:
        given = [task for end in ends for task in end.leaves]
        if not all(task.is_setup or task.is_teardown for task in given):
            raise AirflowException("only setup and teardown tasks can open a `with` block")
        near = given + [other for task in given for other in (*task.upstream_list, *task.downstream_list)]
        self.setups = [task for task in near if task.is_setup]
        self.teardowns = [task for task in near if task.is_teardown]
        self.tasks: list[BaseOperator] = []

    def add_task(self, task: Any) -> None:
        self.tasks.extend(task.leaves)

    def __enter__(self) -> SetupScope:
        open_scopes.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        open_scopes.pop()
        # As in Airflow, work that has edges of its own is left as it is, unless all of it has.
        work = [task for task in self.tasks if not (task.is_setup or task.is_teardown)]
        firsts = [task for task in work if not task.upstream_task_ids] or work[:1]
        lasts = [task for task in work if not task.downstream_task_ids] or work[-1:]
        cross_downstream(self.setups, firsts)
        cross_downstream(lasts, self.teardowns)
        if open_scopes:
            outer = open_scopes[-1]
            cross_downstream(outer.setups, [task for task in self.setups if task not in outer.setups])
            cross_downstream([task for task in self.teardowns if task not in outer.teardowns], outer.teardowns)


class ContextWrapper(list[Any]):
    """`with context_wrapper([...])`, for several setups or teardowns."""

    def __enter__(self) -> SetupScope:
        return SetupScope(self).__enter__()

    def __exit__(self, *details: object) -> None:
        open_scopes[-1].__exit__(*details)


context_wrapper = ContextWrapper
TaskMixin = DependencyMixin


class DagContext:
    @classmethod
    def get_current_dag(cls) -> DAG | None:
        return open_dags[-1] if open_dags else None

    @classmethod
    def push_context_managed_dag(cls, dag: DAG) -> None:
        dag.__enter__()

    @classmethod
    def pop_context_managed_dag(cls) -> DAG:
        dag = open_dags[-1]
        dag.__exit__()
        return dag


class TaskGroupContext:
    @classmethod
    def get_current_task_group(cls, dag: DAG | None) -> TaskGroup | None:
        return placement(dag, None)[1]

    @classmethod
    def push_context_managed_task_group(cls, task_group: TaskGroup) -> None:
        open_groups.append(task_group)

    @classmethod
    def pop_context_managed_task_group(cls) -> TaskGroup:
        return open_groups.pop()


def check_cycle(dag: DAG) -> None:
    try:
        graphlib.TopologicalSorter({task.task_id: task.downstream_task_ids for task in dag.tasks}).prepare()
    except graphlib.CycleError as error:
        circle = " >> ".join(reversed(error.args[1]))
        raise AirflowDagCycleException(f"Cycle detected in DAG: {dag.dag_id}. Its tasks run {circle}") from None


test_cycle = check_cycle
