"""Params as a document has them: their defaults apart from their schemas."""

from __future__ import annotations

from typing import Any

from airflow.sdk.definitions._internal.types import ArgNotSet
from airflow.sdk.definitions.param import ParamsDict


def _each(params: Any) -> dict[str, Any]:
    """A policy, or the file itself, may have put a plain dict in place of the ParamsDict."""
    return dict((params if isinstance(params, ParamsDict) else ParamsDict(params)).items())


def defaults(params: Any) -> dict[str, Any]:
    return {name: param.value for name, param in _each(params).items() if not isinstance(param.value, ArgNotSet)}


def schemas(params: Any) -> dict[str, Any]:
    found = {}
    for name, param in _each(params).items():
        if param.schema or param.description or isinstance(param.value, ArgNotSet):
            found[name] = {**({"description": param.description} if param.description else {}), **param.schema}
    return found


def own(task: Any) -> dict[str, Any]:
    """Returns the defaults of a task that are not its DAG's."""
    shared = defaults(task.dag.params)
    return {name: value for name, value in defaults(task.params).items() if name not in shared or shared[name] != value}
