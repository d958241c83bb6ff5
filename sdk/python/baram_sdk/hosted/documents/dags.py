"""A whole DAG, as a document."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from airflow.serialization import serialized_objects

from ...runtime import parsing
from .. import watchers
from . import arguments, deadlines, params, policies, schedules, tasks

# Airflow 3.1 has the second name.
_SERIALIZER = getattr(serialized_objects, "DagSerialization", None) or serialized_objects.SerializedDAG

_AS_THEY_ARE = (
    *("dag_id", "description", "end_date", "max_consecutive_failed_dag_runs", "dagrun_timeout"),
    *("is_paused_upon_creation", "fail_fast", "render_template_as_native_obj"),
)
_AIRFLOWS_OWN_LIMIT = 16


def write(dag: Any, given: Mapping[str, Any], file: str) -> dict[str, Any]:
    """Given has the arguments that the DAG was made with."""
    arguments.check_dag(dag, given)
    schedules.refuse_partitions(dag.timetable)
    policies.check()
    # This is the last of Airflow's own checks: its scheduler never sees a DAG that cannot be serialized.
    timetable = _SERIALIZER.to_dict(dag)["dag"]["timetable"]
    zone = parsing.zone_name(dag.timezone)
    fields = {
        **{name: getattr(dag, name) for name in _AS_THEY_ARE},
        **{name: _limit(dag, name, given) for name in ("max_active_runs", "max_active_tasks")},
        "airflow": 3,
        "dag_display_name": None if dag.dag_display_name == dag.dag_id else dag.dag_display_name,
        "doc_md": parsing.documentation(dag.doc_md, dag.folder),
        "tags": sorted(map(str, dag.tags)),
        "schedule": schedules.schedule(dag.timetable, timetable, zone),
        "timezone": zone,
        "start_date": parsing.storable(dag.start_date),
        "catchup": bool(dag.catchup),
        "allowed_run_types": sorted(kind.value for kind in getattr(dag, "allowed_run_types", None) or ()) or None,
        "params": params.defaults(dag.params) or None,
        "params_schema": params.schemas(dag.params) or None,
        "watchers": [watcher.describe() for watcher in watchers.of(dag)] or None,
    }
    groups = list(tasks.groups_within(dag.task_group))
    homes = {child: group.group_id for group in groups for child in group.children}
    return {
        **parsing.fields(fields),
        **{name: [{"python": file}] for name in ("on_success_callback", "on_failure_callback") if getattr(dag, name)},
        **deadlines.write(dag, file),
        "task_groups": [tasks.write_group(group) for group in groups],
        "tasks": [tasks.write_task(task, homes.get(task.task_id), file) for task in dag.tasks],
    }


def _limit(dag: Any, name: str, given: Mapping[str, Any]) -> int | None:
    """Where neither the file nor Airflow's settings have a limit, the server's applies."""
    value: int = getattr(dag, name)
    return None if given.get(name) is None and value == _AIRFLOWS_OWN_LIMIT else value
