"""Edges between tasks, and the DAG and group that a new task falls into."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from .exceptions import AirflowException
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
    def roots(self) -> Sequence[BaseOperator]:
        raise NotImplementedError

    @property
    def leaves(self) -> Sequence[BaseOperator]:
        raise NotImplementedError

    def set_downstream(self, task_or_task_list: Any, edge_modifier: Any = None) -> None:
        for other in as_list(task_or_task_list):
            _connect(self, other)

    def set_upstream(self, task_or_task_list: Any, edge_modifier: Any = None) -> None:
        for other in as_list(task_or_task_list):
            _connect(other, self)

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


def _connect(before: Any, after: Any) -> None:
    for end in (before, after):
        if not isinstance(end, DependencyMixin):
            raise AirflowException(f"an edge joins tasks or groups, not {end!r}")
    if isinstance(before, EdgeModifier):
        before.after.append(after)
        for origin in before.before:
            _connect(origin, after)
    elif isinstance(after, EdgeModifier):
        after.before.append(before)
        for target in after.after:
            _connect(before, target)
    else:
        for parent, child in itertools.product(before.leaves, after.roots):
            _link(parent, child)


def _link(parent: BaseOperator, child: BaseOperator) -> None:
    dag = parent.get_dag() or child.get_dag()
    if dag is None:
        raise AirflowException(f"{parent.task_id} and {child.task_id} are in no DAG: pass dag=, or use `with DAG`")
    if parent.get_dag() is not child.get_dag():
        parent.dag = child.dag = dag
    parent.downstream_task_ids.add(child.task_id)
    child.upstream_task_ids.add(parent.task_id)


class EdgeModifier(DependencyMixin):
    """A label on an edge. It joins its two sides; the text is not kept."""

    def __init__(self, label: str | None = None) -> None:
        self.label = label
        self.before: list[DependencyMixin] = []
        self.after: list[DependencyMixin] = []


Label = EdgeModifier


def chain(*tasks: Any) -> None:
    """Joins each argument to the next. Two lists are joined item by item."""
    for before, after in itertools.pairwise(tasks):
        if isinstance(before, DependencyMixin) or isinstance(after, DependencyMixin):
            cross_downstream(as_list(before), after)
        elif len(before) != len(after):
            raise AirflowException(f"chain cannot pair a list of {len(before)} with a list of {len(after)}")
        else:
            for parent, child in zip(before, after, strict=True):
                parent.set_downstream(child)


def chain_linear(*elements: Any) -> None:
    """Joins everything in each argument to everything in the next."""
    for before, after in itertools.pairwise(element for element in elements if as_list(element)):
        cross_downstream(as_list(before), after)


def cross_downstream(from_tasks: Iterable[Any], to_tasks: Any) -> None:
    for task in from_tasks:
        task.set_downstream(to_tasks)


def first_of(tasks: Sequence[BaseOperator]) -> list[BaseOperator]:
    """Returns those of tasks that have no parent among them."""
    ids = {task.task_id for task in tasks}
    return [task for task in tasks if not task.upstream_task_ids & ids]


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
