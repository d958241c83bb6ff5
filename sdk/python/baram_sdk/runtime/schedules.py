"""The fields of a document that say when a DAG runs, and when each of its tasks may start."""

from __future__ import annotations

import datetime as dt
from typing import Any

from ..baseoperator import BaseOperator
from ..configuration import conf
from ..dag import DAG
from ..datasets import Asset, AssetAlias
from ..helpers import as_list
from ..states import NOTSET, WeightRule
from ..timetables import describe_schedule
from . import parsing


def of_dag(dag: DAG, start_date: dt.datetime | None, warnings: list[str]) -> dict[str, Any]:
    given = dag.schedule
    if given is NOTSET and start_date:
        given = dt.timedelta(days=1)
        warnings.append("it has no schedule, so it runs daily, as in Airflow 2: set schedule=None to stop that")
    schedule = describe_schedule(None if given is NOTSET else given)
    repeats = schedule not in (None, "@once", "@continuous") and "datasets" not in schedule
    has_intervals = conf.getboolean("scheduler", "create_cron_data_intervals", fallback=True)
    if isinstance(given, str) and repeats and not has_intervals:
        schedule = {"at": schedule}
    caught_up = conf.getboolean("scheduler", "catchup_by_default", fallback=True)
    if repeats and dag.catchup is None and caught_up:
        warnings.append("catchup is not set, so it is off, where Airflow 2 has it on: set it to True or False")
    return {
        "schedule": schedule,
        "timezone": parsing.zone_name(getattr(given, "timezone", None) or dag.timezone),
        "start_date": parsing.storable(start_date),
        "catchup": bool(dag.catchup),
    }


def of_task(task: BaseOperator) -> dict[str, Any]:
    return {
        "priority_weight": task.priority_weight,
        "weight_rule": task.weight_rule if task.weight_rule in list(WeightRule) else None,
        "inlets": [inlet.condition() for inlet in as_list(task.inlets) if isinstance(inlet, Asset | AssetAlias)],
        "outlets": [outlet.uri for outlet in as_list(task.outlets) if isinstance(outlet, Asset)],
    }
