"""Small functions from airflow.utils that providers and DAG files import."""

from __future__ import annotations

import contextlib
import functools
import getpass
import hashlib
import importlib
import inspect
import os
import pkgutil
import random
import re
import signal
import socket
import string
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, TypeVar

from .exceptions import AirflowException, AirflowTaskTimeout
from .states import is_arg_set

T = TypeVar("T")

getuser = functools.partial(getpass.getuser)
md5 = functools.partial(hashlib.md5, usedforsecurity=False)


def apply_defaults(function: T) -> T:
    """Does nothing: every operator gets its default_args without it."""
    return function


def as_list(value: Any) -> list[Any]:
    """Takes None, one thing, or several."""
    if value is None:
        return []
    return list(value) if is_container(value) and not isinstance(value, Mapping) else [value]


def attributes(owner: object, *names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names}


def is_container(value: Any) -> bool:
    return isinstance(value, (Collection, Iterator)) and not isinstance(value, (str, bytes))


def unique_name(name: str, taken: Collection[str], prefix: str = "") -> str:
    """Returns name, or if prefix + name is taken, the name with the next of the endings __1, __2 and so on."""
    if prefix + name not in taken:
        return name
    stem = re.sub(r"__\d+$", "", name)
    start = f"{prefix}{stem}__"
    endings = (used[len(start) :] for used in taken if used.startswith(start))
    return f"{stem}__{max((int(ending) for ending in endings if ending.isdecimal()), default=0) + 1}"


def prevent_duplicates(kwargs1: Collection[str], kwargs2: Collection[str], *, fail_reason: str) -> None:
    if both := sorted(set(kwargs1) & set(kwargs2)):
        raise TypeError(f"{fail_reason} argument: {', '.join(both)}")


def validate_key(key: str, max_length: int = 250) -> None:
    if not isinstance(key, str):
        raise TypeError(f"an id must be a string, not {key!r}")
    if len(key) > max_length or not re.fullmatch(r"[\w.-]+", key):
        raise AirflowException(f"{key!r} is not an id: use up to {max_length} letters, digits, dashes, dots and _")


def exactly_one(*values: Any) -> bool:
    return sum(map(bool, values)) == 1


def at_most_one(*values: Any) -> bool:
    return sum(is_arg_set(value) and bool(value) for value in values) <= 1


def chunks(items: Sequence[T], chunk_size: int) -> Iterator[Sequence[T]]:
    if chunk_size <= 0:
        raise ValueError("chunk_size must be positive")
    return (items[start : start + chunk_size] for start in range(0, len(items), chunk_size))


def reduce_in_chunks(fn: Callable[[T, Any], T], iterable: Sequence[Any], initializer: T, chunk_size: int = 0) -> T:
    return functools.reduce(fn, chunks(iterable, chunk_size or len(iterable)), initializer) if iterable else initializer


def as_tuple(obj: Any) -> tuple[Any, ...]:
    return tuple(obj) if is_container(obj) else (obj,)


def as_flattened_list(iterable: Iterable[Iterable[T]]) -> list[T]:
    return [item for inner in iterable for item in inner]


def partition(pred: Callable[[T], bool], iterable: Iterable[T]) -> tuple[Iterator[T], Iterator[T]]:
    """Returns the items for which pred is false, and those for which it is true."""
    items = list(iterable)
    return (item for item in items if not pred(item)), (item for item in items if pred(item))


def render_template_to_string(template: Any, context: Mapping[str, Any]) -> str:
    return str(template.render(context))


def get_hostname() -> str:
    return socket.getfqdn()


def merge_dicts(dict1: Mapping[Any, Any], dict2: Mapping[Any, Any]) -> dict[Any, Any]:
    merged = dict(dict1)
    for key, value in dict2.items():
        merged[key] = merge_dicts(merged[key], value) if key in merged and isinstance(value, dict) else value
    return merged


def prune_dict(val: Any, mode: str = "strict") -> Any:
    """Drops None, or with mode "truthy" every false value, at any depth, and the containers that this empties."""

    def kept(items: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
        for key, item in items:
            pruned = prune_dict(item, mode)
            if pruned is not None if mode == "strict" else pruned:
                yield key, pruned

    if isinstance(val, dict):
        return dict(kept(val.items()))
    if isinstance(val, list):
        return [item for _, item in kept(enumerate(val))]
    return val


def convert_camel_to_snake(camel_str: str) -> str:
    return re.sub(r"(?!^)([A-Z]+)", r"_\1", camel_str).lower()


def get_random_string(length: int = 8, choices: str = string.ascii_letters + string.digits) -> str:
    return "".join(random.choices(choices, k=length))


def import_string(dotted_path: str) -> Any:
    module, _, name = dotted_path.rpartition(".")
    try:
        return getattr(importlib.import_module(module), name)
    except (AttributeError, ValueError) as error:
        raise ImportError(f"cannot import {dotted_path}: {error}") from error


def qualname(value: Any) -> str:
    named = value if hasattr(value, "__qualname__") else type(value)
    return f"{named.__module__}.{named.__qualname__}"


def iter_namespace(package: ModuleType) -> Iterator[pkgutil.ModuleInfo]:
    return pkgutil.iter_modules(package.__path__, package.__name__ + ".")


def determine_kwargs(func: Callable[..., Any], args: Collection[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """Picks those of kwargs that func can take after args."""
    parameters = list(inspect.signature(func).parameters.values())
    for parameter in parameters[: len(args)]:
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.name in kwargs:
            raise ValueError(f"the argument {parameter.name!r} has the name of a context value: rename it")
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return dict(kwargs)
    return {parameter.name: kwargs[parameter.name] for parameter in parameters if parameter.name in kwargs}


def make_kwargs_callable(func: Callable[..., T]) -> Callable[..., T]:
    return lambda *args, **kwargs: func(*args, **determine_kwargs(func, args, kwargs))


@contextlib.contextmanager
def patch_environ(new_env_variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in new_env_variables}
    os.environ.update(new_env_variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextlib.contextmanager
def timeout(seconds: float = 1, error_message: str = "Timeout") -> Iterator[None]:
    def expire(*_: object) -> None:
        raise AirflowTaskTimeout(error_message)

    previous = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
