"""The checks of a whole DAG: those that Airflow makes once a file has loaded, and what Baram cannot carry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .exceptions import AirflowException, FailStopDagInvalidTriggerRule, UnsupportedError
from .states import TriggerRule

if TYPE_CHECKING:
    from .baseoperator import BaseOperator
    from .dag import DAG


def check_fail_stop(dag: DAG, task: BaseOperator) -> None:
    if dag.fail_stop and task.trigger_rule not in (TriggerRule.ALL_SUCCESS, TriggerRule.ALL_DONE_SETUP_SUCCESS):
        rule = task.trigger_rule
        raise FailStopDagInvalidTriggerRule(f"with fail_stop, {task.task_id} cannot have the trigger rule {rule}")


def check_setups_and_teardowns(dag: DAG) -> None:
    for task in dag.tasks:
        check_fail_stop(dag, task)
        if task.is_setup and task.is_teardown:
            raise ValueError(f"{task.task_id} cannot be both a setup and a teardown")
        if task.on_failure_fail_dagrun and not task.is_teardown:
            raise ValueError(f"{task.task_id} has on_failure_fail_dagrun, which only a teardown can have")
        for child in task.downstream_list if task.is_setup else ():
            if not child.is_teardown and child.trigger_rule != TriggerRule.ALL_SUCCESS:
                raise ValueError(f"{child.task_id} follows a setup, so its trigger rule must be all_success")


def check_mapped_groups(dag: DAG) -> None:
    for task in dag.tasks:
        if task.task_group and task.task_group._baram_expansion and task.trigger_rule == TriggerRule.ALWAYS:
            raise AirflowException(f"{task.task_id} is in a mapped group, so its trigger rule cannot be always")


def refuse_own_deps(dag: DAG) -> None:
    for task in dag.tasks:
        kind = task.operator_class if task._baram_expansion else type(task)
        if task.deps or kind.deps:
            raise UnsupportedError(f"deps, in task {task.task_id!r}, is not supported: use a trigger rule or a sensor")
