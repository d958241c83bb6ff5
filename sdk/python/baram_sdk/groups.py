"""Task groups."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from . import graph
from .exceptions import AirflowException, DuplicateTaskIdFound
from .helpers import unique_name, validate_key

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dag import DAG
    from .xcomarg import Expansion


class TaskGroup(graph.DependencyMixin):
    def __init__(
        self,
        group_id: str | None,
        prefix_group_id: bool = True,
        parent_group: TaskGroup | None = None,
        dag: DAG | None = None,
        default_args: dict[str, Any] | None = None,
        tooltip: str = "",
        ui_color: str = "",
        ui_fgcolor: str = "",
        add_suffix_on_collision: bool = False,
        group_display_name: str = "",
    ) -> None:
        """A group_id of None makes a DAG's outermost group."""
        if group_id is not None:
            dag, parent_group = graph.placement(dag, parent_group)
        if dag is None:
            raise AirflowException(f"the group {group_id!r} is in no DAG: pass dag=, or use `with DAG`")
        self.dag = dag
        self.parent_group = parent_group
        self.prefix_group_id = prefix_group_id
        self.default_args: dict[str, Any] = {
            **(parent_group.default_args if parent_group else {}),
            **(default_args or {}),
        }
        self.tooltip = tooltip
        self.ui_color = ui_color
        self.children: dict[str, Any] = {}
        self._baram_expansion: Expansion | None = None
        self.group_id = group_id
        if group_id is None or parent_group is None:
            return
        validate_key(group_id)
        if add_suffix_on_collision:
            group_id = unique_name(group_id, {*dag.task_group_dict, *dag.task_dict}, parent_group.child_id(""))
        self.group_id = full_id = parent_group.child_id(group_id)
        if full_id in dag.task_group_dict or full_id in dag.task_dict:
            raise DuplicateTaskIdFound(f"the DAG already has a task or group with the id {full_id!r}")
        dag.task_group_dict[full_id] = parent_group.children[full_id] = self

    def __enter__(self) -> TaskGroup:
        graph.open_groups.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        graph.open_groups.pop()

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

    def iter_tasks(self) -> Iterator[BaseOperator]:
        for child in self.children.values():
            yield from child.iter_tasks() if isinstance(child, TaskGroup) else [child]

    __iter__ = iter_tasks

    @property
    def dag_id(self) -> str:
        return self.dag.dag_id

    @property
    def node_id(self) -> str | None:
        return self.group_id

    @property
    def _baram_mapped_group(self) -> TaskGroup | None:
        """This group or the nearest around it that is mapped."""
        return self if self._baram_expansion else self.parent_group and self.parent_group._baram_mapped_group

    @property
    def roots(self) -> Sequence[BaseOperator]:
        return graph.first_of(list(self))

    @property
    def leaves(self) -> Sequence[BaseOperator]:
        """The group's last work. What follows a group does not wait for its teardowns."""
        inside = {task.task_id: task for task in self}

        def is_last(task: BaseOperator) -> bool:
            children = [inside[child] for child in task.downstream_task_ids if child in inside]
            if children and task.is_setup:
                return False
            return not task.is_teardown and all(child.is_teardown for child in children)

        return [task for task in inside.values() if is_last(task)]

    def get_roots(self) -> Iterator[BaseOperator]:
        return iter(self.roots)

    def get_leaves(self) -> Iterator[BaseOperator]:
        return iter(self.leaves)
