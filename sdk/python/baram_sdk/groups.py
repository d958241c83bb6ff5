"""Task groups."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from . import arguments, graph, rules, server
from .exceptions import AirflowDagCycleException, AirflowException, DuplicateTaskIdFound
from .helpers import unique_name, validate_key

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dag import DAG
    from .xcomarg import Expansion


def is_stored(group_id: str) -> bool:
    """Tells, in a task, whether its version has the group. A version keeps the ids that it was made with."""
    return not rules.enforced() and bool(server.call("has_group", value=group_id))


def _free_label(dag: DAG, parent: TaskGroup, label: str) -> str:
    """Numbers a label that is taken. Airflow compares it, without its parent's prefix, with the DAG's full ids."""
    taken = {*dag.task_group_dict, *dag.task_dict}
    in_airflow = unique_name(label, taken)
    among_siblings = unique_name(label, taken, parent.child_id(""))
    if in_airflow == among_siblings or parent.child_id(in_airflow) in taken:
        return among_siblings
    return among_siblings if is_stored(parent.child_id(among_siblings)) else in_airflow


class TaskGroup(graph.DAGNode):
    def __init__(
        self,
        group_id: str | None,
        prefix_group_id: bool = True,
        parent_group: TaskGroup | None = None,
        dag: DAG | None = None,
        default_args: dict[str, Any] | None = None,
        tooltip: str = "",
        ui_color: str = "CornflowerBlue",
        ui_fgcolor: str = "#000",
        add_suffix_on_collision: bool = False,
        group_display_name: str = "",
    ) -> None:
        """A group_id of None makes a DAG's outermost group."""
        if group_display_name:
            rules.reject(TypeError("only Airflow 3's TaskGroup takes group_display_name"))
        if group_id is not None:
            dag, parent_group = graph.placement(dag, parent_group)
        if dag is None:
            raise AirflowException(f"the group {group_id!r} is in no DAG: pass dag=, or use `with DAG`")
        self.dag = dag
        self.task_group = parent_group
        self.prefix_group_id = prefix_group_id
        self.default_args: dict[str, Any] = {
            **(parent_group.default_args if parent_group else {}),
            **arguments.own_copy(default_args),
        }
        self.tooltip = tooltip
        self.ui_color = ui_color
        self.ui_fgcolor = ui_fgcolor
        self.children: dict[str, Any] = {}
        self.upstream_task_ids = set()
        self.downstream_task_ids = set()
        self.upstream_group_ids: set[str | None] = set()
        self.downstream_group_ids: set[str | None] = set()
        self._baram_expansion: Expansion | None = None
        self.group_id = self.label = group_id
        if group_id is not None and parent_group is not None:
            self._baram_enter(parent_group, group_id, add_suffix_on_collision)

    def _baram_enter(self, parent: TaskGroup, label: str, add_suffix: bool) -> None:
        validate_key(label)
        if self.prefix_group_id and not re.fullmatch(r"[\w-]{1,200}", label):
            rules.reject(AirflowException(f"{label!r} is not a group's id: use up to 200 letters, digits, - and _"))
        dag = self.dag
        if add_suffix:
            label = _free_label(dag, parent, label)
        elif parent.child_id(label) != label and (label in dag.task_group_dict or label in dag.task_dict):
            message = f"Airflow takes the group {parent.child_id(label)!r} for a second {label!r}: give it another id"
            rules.reject(DuplicateTaskIdFound(message))
        self.label = label
        self.group_id = full_id = parent.child_id(label)
        if full_id in dag.task_group_dict or full_id in dag.task_dict:
            raise DuplicateTaskIdFound(f"the DAG already has a task or group with the id {full_id!r}")
        dag.task_group_dict[full_id] = parent.children[full_id] = self

    @classmethod
    def create_root(cls, dag: DAG) -> TaskGroup:
        return cls(None, dag=dag)

    def __enter__(self) -> TaskGroup:
        graph.open_groups.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        graph.open_groups.pop()

    def get_dag(self) -> DAG:
        return self.dag

    @property
    def dag_id(self) -> str:
        return self.dag.dag_id

    @property
    def node_id(self) -> str | None:
        return self.group_id

    @property
    def is_root(self) -> bool:
        return not self.group_id

    @property
    def parent_group(self) -> TaskGroup | None:
        return self.task_group

    def child_id(self, label: str) -> str:
        return f"{self.group_id}.{label}" if self.group_id and self.prefix_group_id else label

    def get_child_by_label(self, label: str) -> Any:
        return self.children[self.child_id(label)]

    def add(self, task: BaseOperator) -> BaseOperator:
        """Moves a task into the group. Its id stays as it is."""
        task.dag = self.dag
        if task.task_group:
            del task.task_group.children[task.task_id]
        task.task_group = self
        self.children[task.task_id] = task
        return task

    def __iter__(self) -> Iterator[BaseOperator]:
        for child in self.children.values():
            yield from child if isinstance(child, TaskGroup) else [child]

    def iter_tasks(self) -> Iterator[BaseOperator]:
        """Yields the group's own tasks before those of the groups in it."""
        groups = [self]
        for group in groups:
            for child in group.children.values():
                if isinstance(child, TaskGroup):
                    groups.append(child)
                else:
                    yield child

    def has_task(self, task: BaseOperator) -> bool:
        return any(member.task_id == task.task_id for member in self)

    def get_task_group_dict(self) -> dict[str | None, TaskGroup]:
        found = {self.group_id: self}
        for child in self.children.values():
            if isinstance(child, TaskGroup):
                found.update(child.get_task_group_dict())
        return found

    def iter_mapped_task_groups(self) -> Iterator[TaskGroup]:
        if self._baram_expansion:
            yield self
        if self.task_group:
            yield from self.task_group.iter_mapped_task_groups()

    @property
    def _baram_mapped_group(self) -> TaskGroup | None:
        """This group or the nearest around it that is mapped."""
        return self if self._baram_expansion else self.task_group and self.task_group._baram_mapped_group

    def hierarchical_alphabetical_sort(self) -> list[Any]:
        return sorted(self.children.values(), key=lambda child: (not isinstance(child, TaskGroup), child.node_id))

    def topological_sort(self) -> list[Any]:
        """Returns the children in Airflow's order: each pass takes, as they were added, those that wait for none."""
        waiting, ordered = dict(self.children), []

        def is_waiting(node: Any) -> bool:
            return node is not None and (node.node_id in waiting or is_waiting(node.task_group))

        while waiting:
            before = len(waiting)
            for key, child in list(waiting.items()):
                if not any(map(is_waiting, child.upstream_list)):
                    ordered.append(waiting.pop(key))
            if len(waiting) == before:
                raise AirflowDagCycleException(f"A cyclic dependency occurred in dag: {self.dag_id}")
        return ordered

    def update_relative(self, other: Any, upstream: bool = True, edge_modifier: Any = None) -> None:
        if isinstance(other, TaskGroup):
            before, after = (other, self) if upstream else (self, other)
            before.downstream_group_ids.add(after.group_id)
            after.upstream_group_ids.add(before.group_id)
        else:
            self.get_direct_relative_ids(upstream).update(node.node_id for node in other.roots if node is not self)

    def _baram_join(self, others: list[graph.DependencyMixin], upstream: bool, label: Any) -> None:
        for other in others:
            self.update_relative(other, upstream)
        for task in self.get_roots() if upstream else self.get_leaves():
            task._baram_join(others, upstream, None)

    @property
    def roots(self) -> Sequence[BaseOperator]:
        return list(self.get_roots())

    @property
    def leaves(self) -> Sequence[BaseOperator]:
        return list(self.get_leaves())

    def get_roots(self) -> Iterator[BaseOperator]:
        inside = {task.task_id: task for task in self}
        return (task for task in inside.values() if inside.keys().isdisjoint(task.upstream_task_ids))

    def get_leaves(self) -> Iterator[BaseOperator]:
        """Yields the group's last work. What follows a group does not wait for its teardowns."""
        inside = {task.task_id: task for task in self}

        def near(task_ids: set[str]) -> list[BaseOperator]:
            return [inside[task_id] for task_id in sorted(task_ids) if task_id in inside]

        def work_before(teardown: BaseOperator) -> Iterator[BaseOperator]:
            for task in near(teardown.upstream_task_ids):
                if task.is_teardown:
                    yield from work_before(task)
                elif not task.is_setup and all(child.is_teardown for child in near(task.downstream_task_ids)):
                    yield task

        for task in inside.values():
            if inside.keys().isdisjoint(task.downstream_task_ids):
                yield from work_before(task) if task.is_teardown else [task]


class MappedTaskGroup(TaskGroup):
    """What expand() on a @task_group makes."""
