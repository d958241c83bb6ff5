"""Params. The server checks a run's conf against their schemas, and where there is no server jsonschema does."""

from __future__ import annotations

import contextlib
from collections.abc import ItemsView, Iterator, Mapping, MutableMapping, ValuesView
from typing import Any

from . import server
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
        if chosen is NOTSET:
            fault: str | None = "No value passed and Param has no default value"
        else:
            fault = _fault(chosen, self.schema) if self.schema and server.channel is None else None
        if fault and suppress_exception:
            return None
        if fault:
            raise ParamValidationError(fault)
        self.value = chosen
        return chosen

    def serialize(self) -> dict[str, Any]:
        return {"value": self.value, "description": self.description, "schema": self.schema}

    @staticmethod
    def deserialize(data: dict[str, Any], version: int) -> Param:
        return Param(data["value"], data["description"], schema=data["schema"])

    def dump(self) -> dict[str, Any]:
        value = None if self.value is NOTSET else self.value
        return {"__class": "airflow.models.param.Param", **self.serialize(), "value": value}


def _fault(value: Any, schema: dict[str, Any]) -> str | None:
    import jsonschema  # Only a team's own tests come here.

    try:
        jsonschema.validate(value, schema, format_checker=jsonschema.FormatChecker())
    except jsonschema.ValidationError as error:
        return str(error)
    return None


class ParamsDict(MutableMapping[str, Any]):
    """Holds Param objects. A key gives the value, while items() and values() give the objects, as in Airflow.

    Tasks share their DAG's Param objects, so setting a value makes a new one.
    """

    def __init__(self, dict_obj: Mapping[str, Any] | None = None, suppress_exception: bool = False) -> None:
        self._params: dict[str, Param] = {}
        self.suppress_exception = suppress_exception
        self.update(dict_obj or ())

    def update(self, *args: Any, **kwargs: Any) -> None:
        if args and type(args[0]) is ParamsDict:
            self._params.update(args[0]._params)
        elif any(args) or kwargs:  # Every task of a file comes here, each time that any of them runs.
            super().update(*args, **kwargs)

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(value, Param):
            old = self._params.get(key)
            value = Param(value, old.description, schema=old.schema) if old else Param(value)
            self._resolve(key, value)
        self._params[key] = value

    def __getitem__(self, key: str) -> Any:
        param = self._params[key]
        # Under a server, a param with no default gets its value from the run.
        return param.resolve(suppress_exception=self.suppress_exception or server.channel is not None)

    def __contains__(self, key: object) -> bool:
        return key in self._params

    def __delitem__(self, key: str) -> None:
        del self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __len__(self) -> int:
        return len(self._params)

    def __eq__(self, other: object) -> bool:
        return self.dump() == (other.dump() if isinstance(other, ParamsDict) else other)

    def __copy__(self) -> ParamsDict:
        return ParamsDict(self, self.suppress_exception)

    def __repr__(self) -> str:
        return repr(self.dump())

    def items(self) -> ItemsView[str, Any]:
        return self._params.items()

    def values(self) -> ValuesView[Any]:
        return self._params.values()

    def get_param(self, key: str) -> Param:
        return self._params[key]

    def dump(self) -> dict[str, Any]:
        return {key: param.resolve(suppress_exception=True) for key, param in self._params.items()}

    serialize = dump

    @staticmethod
    def deserialize(data: dict[str, Any], version: int) -> ParamsDict:
        return ParamsDict(data)

    def validate(self) -> dict[str, Any]:
        return {key: self._resolve(key, param) for key, param in self._params.items()}

    def _resolve(self, key: str, param: Param) -> Any:
        try:
            return param.resolve(suppress_exception=self.suppress_exception)
        except ParamValidationError as error:
            raise ParamValidationError(f"Invalid input for param {key}: {error}") from None


class Resolvable:
    """Stands in an operator's argument for a value that is known only when the task runs."""

    def resolve(self, context: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    def iter_references(self) -> Iterator[tuple[Any, str]]:
        """Yields the task and the key of each XCom that the value comes from."""
        return iter(())


class DagParam(Resolvable):
    """An argument of a @dag function."""

    def __init__(self, current_dag: Any, name: str, default: Any = NOTSET) -> None:
        if default is not NOTSET:
            current_dag.params[name] = default
        self.name = name
        self._default = default

    def resolve(self, context: Mapping[str, Any]) -> Any:
        with contextlib.suppress(KeyError):
            return context["dag_run"].conf[self.name]
        if self._default is NOTSET or isinstance(self._default, Param):
            return context["params"][self.name]
        return self._default


class LiteralValue(Resolvable):
    """A value that is not rendered as a template."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def resolve(self, context: Mapping[str, Any]) -> Any:
        return self.value


literal = LiteralValue
ResolveMixin = Resolvable
