"""References to what other tasks return, and the arguments that a mapped task expands over."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import graph, rules, xcoms
from .exceptions import XComNotFound
from .params import Resolvable
from .states import NOTSET, XCOM_RETURN_KEY

if TYPE_CHECKING:
    from .baseoperator import BaseOperator


class XComArg(Resolvable, graph.DependencyMixin):
    """XComArg(operator) is the operator's result. Its subclasses combine results."""

    def __new__(cls, *_: Any, **__: Any) -> XComArg:
        return super().__new__(PlainXComArg if cls is XComArg else cls)

    @staticmethod
    def iter_xcom_references(arg: Any) -> Iterator[tuple[BaseOperator, str]]:
        return references(arg)

    @staticmethod
    def apply_upstream_relationship(op: BaseOperator, arg: Any) -> None:
        op.set_upstream(list(producers(arg)))

    def _baram_join(self, others: list[graph.DependencyMixin], upstream: bool, label: Any) -> None:
        for operator in self.roots:
            operator._baram_join(others, upstream, label)

    def source(self) -> Any:
        """Returns what the scheduler needs to find the length of this sequence."""
        raise NotImplementedError

    def item(self, context: Mapping[str, Any]) -> tuple[int, Callable[[int], Any]]:
        """Returns the length, and a function that gives one item."""
        items = _items(self.resolve(context))
        return len(items), items.__getitem__

    def pick(self, context: Mapping[str, Any], position: int) -> tuple[int, Any]:
        """Returns the length, and for one instance of a mapping the item at a position, modulo the length."""
        length, get = self.item(context)
        return length, get(position % length)

    @property
    def roots(self) -> Sequence[BaseOperator]:
        return [operator for operator, _ in self.iter_references()]

    leaves = roots

    def map(self, f: Callable[[Any], Any]) -> XComArg:
        return _Transformed(self, f)

    def zip(self, *others: XComArg, fillvalue: Any = NOTSET) -> XComArg:
        return _Zipped([self, *others], fillvalue)

    def concat(self, *others: XComArg) -> XComArg:
        return _Joined([self, *others])


def _items(value: Any) -> Sequence[Any]:
    return list(value.items()) if isinstance(value, Mapping) else value


def _of_operator(name: str) -> Any:
    """Returns a property that reads and sets an attribute of the task whose output this is."""
    return property(lambda self: getattr(self.operator, name), lambda self, value: setattr(self.operator, name, value))


class PlainXComArg(XComArg):
    is_setup = _of_operator("is_setup")
    is_teardown = _of_operator("is_teardown")
    on_failure_fail_dagrun = _of_operator("on_failure_fail_dagrun")

    def __init__(self, operator: BaseOperator, key: str = XCOM_RETURN_KEY) -> None:
        self.operator = operator
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlainXComArg) and (self.operator, self.key) == (other.operator, other.key)

    def __hash__(self) -> int:
        return hash((self.operator, self.key))

    def __repr__(self) -> str:
        key = "" if self.key == XCOM_RETURN_KEY else f", {self.key!r}"
        return f"XComArg({self.operator!r}{key})"

    def __getitem__(self, key: str) -> PlainXComArg:
        if not isinstance(key, str):
            raise ValueError(f"a task's output is indexed by the name of an XCom, not by {key!r}")
        return PlainXComArg(self.operator, key)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(f"the output of {self.operator.task_id} is not known until it runs: use .expand() on it")

    def __str__(self) -> str:
        """Inside an f-string, the reference becomes a template that fetches the value."""
        task = self.operator
        return f"{{{{ task_instance.xcom_pull(task_ids={task.task_id!r}, dag_id={task.dag_id!r}, key={self.key!r}) }}}}"

    def __enter__(self) -> graph.SetupScope:
        return self.operator.__enter__()

    def __exit__(self, *details: object) -> None:
        self.operator.__exit__(*details)

    def as_setup(self) -> PlainXComArg:
        self.operator.as_setup()
        return self

    def as_teardown(self, *, setups: Any = NOTSET, on_failure_fail_dagrun: Any = NOTSET) -> PlainXComArg:
        self.operator.as_teardown(setups=setups, on_failure_fail_dagrun=on_failure_fail_dagrun)
        return self

    def iter_references(self) -> Iterator[tuple[BaseOperator, str]]:
        yield self.operator, self.key

    def source(self) -> Any:
        return {"xcom": self.operator.task_id, "key": self.key}

    def pick(self, context: Mapping[str, Any], position: int) -> tuple[int, Any]:
        ti, producer = context["ti"], self.operator
        group = producer._baram_mapped_group
        beside = group is not None and group is ti.task._baram_mapped_group
        if beside or not (group or producer._baram_expansion) or ti.state != "running":
            return super().pick(context, position)
        # Of a mapped task's results, each instance needs only its own.
        return xcoms.mapped_result(ti, producer.task_id, self.key, position)

    def resolve(self, context: Mapping[str, Any]) -> Any:
        ti, producer = context["ti"], self.operator
        group = producer._baram_mapped_group
        beside = group is not None and group is ti.task._baram_mapped_group
        value = ti.xcom_pull(
            producer.task_id, key=self.key, map_indexes=ti.map_index if beside else None, default=NOTSET
        )
        if value is not NOTSET:
            return value
        if self.key == XCOM_RETURN_KEY or producer.multiple_outputs:
            return None
        raise XComNotFound(f"task {producer.task_id} has pushed no XCom {self.key!r}")


class _Transformed(XComArg):
    def __init__(self, inner: XComArg, function: Callable[[Any], Any]) -> None:
        if hasattr(function, "expand"):
            raise ValueError("map() takes a plain function, not a @task")
        self.inner = inner
        self.function = function

    def iter_references(self) -> Iterator[tuple[BaseOperator, str]]:
        return self.inner.iter_references()

    def source(self) -> Any:
        return self.inner.source()

    def item(self, context: Mapping[str, Any]) -> tuple[int, Callable[[int], Any]]:
        length, get = self.inner.item(context)
        return length, lambda index: self.function(get(index))

    def pick(self, context: Mapping[str, Any], position: int) -> tuple[int, Any]:
        # Only this instance's item is transformed, so that the function can skip or fail one instance.
        length, item = self.inner.pick(context, position)
        return length, self.function(item)

    def resolve(self, context: Mapping[str, Any]) -> Any:
        length, get = self.item(context)
        return [get(index) for index in range(length)]


class _Joined(XComArg):
    def __init__(self, parts: list[XComArg]) -> None:
        self.parts = parts

    def iter_references(self) -> Iterator[tuple[BaseOperator, str]]:
        return references(self.parts)

    def source(self) -> Any:
        return {"concat": [part.source() for part in self.parts]}

    def resolve(self, context: Mapping[str, Any]) -> Any:
        return [item for part in self.parts for item in part.resolve(context)]


class _Zipped(_Joined):
    def __init__(self, parts: list[XComArg], fillvalue: Any) -> None:
        super().__init__(parts)
        self.fillvalue = fillvalue

    def source(self) -> Any:
        return {"zip": [part.source() for part in self.parts], "longest": self.fillvalue is not NOTSET}

    def resolve(self, context: Mapping[str, Any]) -> Any:
        columns = [_items(part.resolve(context)) for part in self.parts]
        if self.fillvalue is NOTSET:
            return list(zip(*columns, strict=False))
        return list(itertools.zip_longest(*columns, fillvalue=self.fillvalue))


_SCALARS = frozenset({str, int, float, bool, type(None)})


def references(value: Any) -> Iterator[tuple[BaseOperator, str]]:
    """Yields the task and the key of each XCom that is mentioned in value, its collections or a task's fields."""
    inner: Iterable[Any] = ()
    if isinstance(value, Resolvable):
        yield from value.iter_references()
    elif isinstance(value, (list, tuple, set)):
        inner = value
    elif isinstance(value, dict):
        inner = value.values()
    elif isinstance(value, graph.DAGNode):
        inner = [getattr(value, field, None) for field in getattr(value, "template_fields", ())]
    for item in inner:
        if type(item) not in _SCALARS and item is not value:
            yield from references(item)


def producers(value: Any) -> Iterator[BaseOperator]:
    return (operator for operator, _ in references(value))


class Expansion:
    """The arguments of expand(), or under the name None the one argument of expand_kwargs()."""

    def __init__(self, arguments: Mapping[Any, Any]) -> None:
        if not arguments:
            raise TypeError("expand() needs at least one argument")
        for name, value in arguments.items():
            if not isinstance(value, (XComArg, Mapping, Sequence)) or isinstance(value, (str, bytes)):
                raise ValueError(
                    f"cannot expand {name or 'the arguments'} over a {type(value).__name__}: "
                    "give a list, a dict or a task's output"
                )
        self.arguments = dict(arguments)
        if rules.enforced():
            self._check()

    def _check(self) -> None:
        for operator, key in references(self.arguments):
            if key != XCOM_RETURN_KEY:
                raise ValueError(f"cannot map over XCom with custom key {key!r} from {operator}: return the list")
        keywords = self.arguments.get(None, ())
        if not isinstance(keywords, XComArg) and not all(isinstance(item, XComArg | Mapping) for item in keywords):
            raise TypeError("expand_kwargs() takes a list of dicts, or a task's output")

    def describe(self) -> dict[str, Any]:
        """Returns the document's fields. The scheduler needs only lengths, so a literal's items are left out."""
        sources: dict[Any, Any] = {
            name: value.source() if isinstance(value, XComArg) else [{} if name is None else None] * len(value)
            for name, value in self.arguments.items()
        }
        return {"expand_kwargs": sources[None]} if None in sources else {"expand": sources}

    def literals(self, name: str) -> list[Any]:
        """Returns the values of an argument that the file spells out."""
        values, keywords = self.arguments.get(name), self.arguments.get(None)
        if isinstance(keywords, Sequence):
            return [item.get(name) for item in keywords if isinstance(item, Mapping)]
        return list(values) if isinstance(values, Sequence) else []

    def pick(self, context: Mapping[str, Any]) -> tuple[dict[str, Any], set[str]]:
        """Returns this instance's arguments, and the names of those that came from an XCom."""
        index = context["ti"].map_index
        chosen: dict[str, Any] = {}
        fetched: set[str] = set()
        for name, value in reversed(self.arguments.items()):
            if isinstance(value, XComArg):
                length, item = value.pick(context, index)
            else:
                length, item = len(value), _items(value)[index % len(value)]
            index, position = divmod(index, length)
            if name is None and isinstance(item, XComArg):
                item, value = item.resolve(context), item
            if name is None and not isinstance(item, Mapping):
                raise ValueError(
                    f"expand_kwargs() needs a list of dicts, and item {position} is a {type(item).__name__}"
                )
            part = item if name is None else {name: item}
            chosen = {**part, **chosen}
            if isinstance(value, XComArg):
                fetched.update(part)
        return chosen, fetched


class MappedArgument(Resolvable):
    """What the function of a mapped group gets for an argument that the group expands over."""

    def __init__(self, expansion: Expansion, name: str) -> None:
        self.expansion = expansion
        self.name = name

    def iter_references(self) -> Iterator[tuple[BaseOperator, str]]:
        return references(self.expansion.arguments)

    def resolve(self, context: Mapping[str, Any]) -> Any:
        value = self.expansion.pick(context)[0][self.name]
        return value.resolve(context) if isinstance(value, Resolvable) else value
