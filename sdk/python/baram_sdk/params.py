"""Params. The server checks a run's conf against their schemas when the run is created."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from .exceptions import ParamValidationError
from .states import NOTSET


class Param:
    def __init__(self, default: Any = NOTSET, description: str | None = None, **kwargs: Any) -> None:
        self.value = default
        self.description = description
        self.schema: dict[str, Any] = kwargs.get("schema", kwargs)

    @property
    def has_value(self) -> bool:
        return self.value is not NOTSET and self.value is not None

    def resolve(self, value: Any = NOTSET, suppress_exception: bool = False) -> Any:
        chosen = self.value if value is NOTSET else value
        if chosen is NOTSET and not suppress_exception:
            raise ParamValidationError("the param has no default, and no value was given")
        return None if chosen is NOTSET else chosen


class ParamsDict(MutableMapping[str, Any]):
    """Holds Param objects, and reads as their values."""

    def __init__(self, dict_obj: Mapping[str, Any] | None = None, suppress_exception: bool = False) -> None:
        self._params: dict[str, Param] = {}
        self.update(() if dict_obj is None else dict_obj)

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        other = other._params if type(other) is ParamsDict else other
        if other or kwargs:  # Every task of a file comes here three times, each time that any of them runs.
            super().update(other, **kwargs)

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(value, Param):
            old = self._params.get(key, Param())
            value = Param(value, old.description, schema=old.schema)
        self._params[key] = value

    def __getitem__(self, key: str) -> Any:
        return self._params[key].resolve(suppress_exception=True)

    def __delitem__(self, key: str) -> None:
        del self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __len__(self) -> int:
        return len(self._params)

    def __repr__(self) -> str:
        return repr(self.dump())

    def get_param(self, key: str) -> Param:
        return self._params[key]

    def dump(self) -> dict[str, Any]:
        return dict(self)


class Resolvable:
    """Stands in an operator's argument for a value that is known only when the task runs."""

    def resolve(self, context: Mapping[str, Any]) -> Any:
        raise NotImplementedError


class DagParam(Resolvable):
    """An argument of a @dag function."""

    def __init__(self, current_dag: Any, name: str, default: Any = NOTSET) -> None:
        if default is not NOTSET:
            current_dag.params[name] = default
        self.name = name

    def resolve(self, context: Mapping[str, Any]) -> Any:
        return context["params"][self.name]


class LiteralValue(Resolvable):
    """A value that is not rendered as a template."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def resolve(self, context: Mapping[str, Any]) -> Any:
        return self.value


literal = LiteralValue
