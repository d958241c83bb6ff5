"""Runs a function that may be a generator of dataset Metadata."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Generator, Mapping
from typing import Any

from .datasets import Metadata


def run_hook(hook: Callable[..., Any], context: Mapping[str, Any], *others: Any) -> Any:
    result = hook(context, *others)
    return drain(result, context) if inspect.isgeneratorfunction(hook) else result


def drain(generator: Generator[Any, None, Any], context: Mapping[str, Any]) -> Any:
    """Adds what the generator yields to the task's outlet events, and returns what it returns."""
    while True:
        try:
            item = next(generator)
        except StopIteration as end:
            return end.value
        if not isinstance(item, Metadata):
            logging.getLogger(__name__).warning("Only dataset Metadata can be yielded, so %r is left out", item)
            continue
        context["outlet_events"][item.asset].extra.update(item.extra)
        if item.alias:
            context["outlet_events"][item.alias].add(item.asset, item.extra)
