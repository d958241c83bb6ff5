"""A DAG's tasks and groups, as a document writes them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from airflow.sdk.definitions._internal.types import ArgNotSet
from airflow.sdk.definitions.taskgroup import MappedTaskGroup, TaskGroup
from airflow.sdk.definitions.xcom_arg import ConcatXComArg, MapXComArg, PlainXComArg, XComArg, ZipXComArg

from ...runtime import parsing, pods
from . import arguments, assets, native, params, policies
from .arguments import Unsupported

_AS_THEY_ARE = (
    *("task_id", "retries", "retry_delay", "retry_exponential_backoff", "max_retry_delay", "execution_timeout"),
    *("pool", "pool_slots", "priority_weight", "queue", "max_active_tis_per_dag", "max_active_tis_per_dagrun"),
)
_SWITCHES = ("is_setup", "is_teardown", "on_failure_fail_dagrun", "depends_on_past", "wait_for_downstream")
_WEIGHT_RULES = {f"_{rule.title()}PriorityWeightStrategy": rule for rule in ("absolute", "downstream", "upstream")}


def groups_within(parent: Any) -> Iterator[Any]:
    for child in parent.children.values():
        if isinstance(child, TaskGroup):
            yield child
            yield from groups_within(child)


def write_group(group: Any) -> dict[str, Any]:
    prefixes = all(child.startswith(f"{group.group_id}.") for child in group.children)
    return parsing.fields(
        {
            "group_id": group.group_id,
            "parent": group.parent_group.group_id,
            "tooltip": group.tooltip or None,
            "prefix_group_id": None if prefixes else False,
            **(_mapping(group._expand_input) if isinstance(group, MappedTaskGroup) else {}),
        }
    )


def write_task(task: Any, group_id: str | None, file: str) -> dict[str, Any]:
    arguments.check_task(task)
    dag = task.dag
    return parsing.fields(
        {
            **{name: getattr(task, name) for name in _AS_THEY_ARE},
            **{name: bool(getattr(task, name)) for name in _SWITCHES},
            "task_display_name": None if task.task_display_name == task.task_id else task.task_display_name,
            "owner": task.owner and str(task.owner),
            "doc_md": parsing.documentation(task.doc_md or task.doc, dag.folder),
            "group": group_id,
            "upstream": sorted(task.upstream_task_ids),
            "trigger_rule": _text(task.trigger_rule),
            "weight_rule": _weight_rule(task),
            "params": params.own(task) or None,
            "start_date": None if task.start_date == dag.start_date else parsing.storable(task.start_date),
            "end_date": None if task.end_date == dag.end_date else task.end_date,
            "run_as_user": task.run_as_user or None,
            "executor": task.executor.rpartition(".")[2] if task.executor else None,  # It may come with its module.
            "executor_config": _pod(task) or None,
            "multiple_outputs": True if getattr(task, "multiple_outputs", None) is True else None,
            "inlets": assets.among(task.inlets),
            "outlets": assets.among(task.outlets),
            **(_mapping(task._get_specified_expand_input()) if task.is_mapped else {}),
            **_callbacks(task, file),
            **_operator(task, file),
        }
    )


def _callbacks(task: Any, file: str) -> dict[str, Any]:
    """A try runs its own callbacks and sends its own mail. These let the server do so for a killed or lost one."""
    wanted = {
        "on_failure_callback": task.on_failure_callback or (task.email and task.email_on_failure),
        "on_retry_callback": task.on_retry_callback or (task.email and task.email_on_retry),
    }
    return {name: [{"python": file}] for name, is_wanted in wanted.items() if is_wanted}


def _operator(task: Any, file: str) -> dict[str, Any]:
    choice = native.choose(task, file)
    if isinstance(choice, dict):
        return choice
    kind = task.operator_class if task.is_mapped else type(task)
    details = {
        "file": file,
        "class": kind.__name__,
        "module": kind.__module__,
        "template_fields": [str(field) for field in task.template_fields],
        **({"reason": choice} if choice else {}),
    }
    if task.operator_name != kind.__name__:
        details["operator_name"] = str(task.operator_name)
    triggered = sorted({target for target in _literals(task, "trigger_dag_id") if isinstance(target, str)})
    if triggered:
        details["trigger_dag_ids"] = triggered
    if getattr(task, "returns_dag_result", False):  # Older releases lack it.
        details["is_dag_result"] = True
    links = _links(task)
    if links:
        details["extra_links"] = links
    return {"operator": "python", "python_task": details}


def _links(task: Any) -> dict[str, str]:
    """Returns the key of the XCom that holds each link's address, by the link's name."""
    links = task.operator_extra_links
    if isinstance(links, property):  # A mapped task takes it from its operator's class.
        links = links.__get__(task)
    return {str(link.name): str(link.xcom_key) for link in links or ()}


def _literals(task: Any, argument: str) -> list[Any]:
    """Returns the values that the file itself gives to an argument, in any instance of the task."""
    if not task.is_mapped:
        return [vars(task).get(argument)]
    expansion = task._get_specified_expand_input().value
    expanded: Any = None
    if isinstance(expansion, Mapping):
        expanded = expansion.get(argument)
    elif not isinstance(expansion, XComArg):
        expanded = [item.get(argument) for item in expansion if isinstance(item, Mapping)]
    return [task.partial_kwargs.get(argument), *(expanded if isinstance(expanded, list | tuple) else ())]


def _text(choice: Any) -> str:
    """Reads a member of an enum, or the text that stands for one."""
    return str(getattr(choice, "value", choice))


def _weight_rule(task: Any) -> str:
    rule = task.weight_rule
    name = _text(rule) if isinstance(rule, str) else getattr(rule, "__name__", type(rule).__name__)
    name = _WEIGHT_RULES.get(name.rpartition(".")[2], name)
    if name not in _WEIGHT_RULES.values():
        raise Unsupported(f"the weight_rule {name}", "use downstream, upstream or absolute", task=task)
    return name


def _pod(task: Any) -> dict[str, Any]:
    pod, _ = pods.translate(task.executor_config)
    if policies.has("pod_mutation_hook"):
        pod.setdefault("unsupported", []).append(
            "pod_mutation_hook is not called, so set pod_override in a task_policy"
        )
    return pod


def mapping_of(task: Any) -> dict[str, Any] | None:
    """Returns what a task expands over, by itself or through its group."""
    if task.is_mapped:
        return _mapping(task._get_specified_expand_input())
    group = task.get_closest_mapped_task_group()
    return _mapping(group._expand_input) if group else None


def _mapping(expand_input: Any) -> dict[str, Any]:
    """The scheduler needs only lengths, so a literal's items are left out. The task finds them in its file."""
    if expand_input.EXPAND_INPUT_TYPE == "list-of-dicts":
        return {"expand_kwargs": _source(expand_input.value, {})}
    return {"expand": {name: _source(value, None) for name, value in expand_input.value.items()}}


def _source(value: Any, blank: Any) -> Any:
    if isinstance(value, PlainXComArg):
        return {"xcom": value.operator.task_id, "key": value.key}
    if isinstance(value, MapXComArg):
        return _source(value.arg, blank)
    if isinstance(value, ZipXComArg):
        parts = [_source(part, blank) for part in value.args]
        return {"zip": parts, "longest": not isinstance(value.fillvalue, ArgNotSet)}
    if isinstance(value, ConcatXComArg):
        return {"concat": [_source(part, blank) for part in value.args]}
    if isinstance(value, XComArg) or not hasattr(value, "__len__"):
        raise Unsupported(f"mapping over a {type(value).__name__}", "map over a list, a dict or a task's output")
    return [blank] * len(value)
