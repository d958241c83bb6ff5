"""Calls the callback of a DeadlineAlert, as Airflow's triggerer or executor would.

Airflow's own functions for this write the callback's kwargs to the log when it fails, and those can be secret.
"""

from __future__ import annotations

import asyncio
import datetime as dt
import importlib
import inspect
from collections.abc import Awaitable, Callable
from typing import Any

import pendulum

from .documents import deadlines


def call(dag: Any, missed: dict[str, Any]) -> None:
    alerts = deadlines.alerts_of(dag)
    if missed["ordinal"] >= len(alerts):
        raise LookupError("the file no longer gives the DAG this deadline")
    callback = alerts[missed["ordinal"]].callback
    module, _, name = callback.path.rpartition(".")
    function = getattr(importlib.import_module(module), name)
    due = pendulum.instance(dt.datetime.fromisoformat(missed["due_at"].replace("Z", "+00:00")))
    context = {"dag_run": missed["dag_run"], "deadline": {"id": missed["id"], "deadline_time": due}}
    arguments = {**callback.kwargs, **({"context": context} if _takes_context(function) else {})}
    result = function(**arguments)
    if any(kind.__name__ == "AsyncCallback" for kind in type(callback).__mro__):
        asyncio.run(_await(result))
    elif callable(result):  # The callback was a class, such as a notifier, and this is its instance.
        _call_instance(result, context)


async def _await(awaitable: Awaitable[Any]) -> None:
    """A notifier can be awaited, but is no coroutine."""
    await awaitable


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def _takes_context(function: Callable[..., Any]) -> bool:
    try:
        return any(each.name == "context" or each.kind is each.VAR_KEYWORD for each in _parameters(function))
    except (TypeError, ValueError):  # It has no signature to tell.
        return True


def _call_instance(instance: Callable[..., Any], context: dict[str, Any]) -> None:
    if all(each.kind in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL) for each in _parameters(instance)):
        instance(context)
    elif _takes_context(instance):
        instance(context=context)
    else:
        instance()
