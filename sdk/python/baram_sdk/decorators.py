"""TaskFlow: @task and its kinds, @task_group, @setup, @teardown and @asset."""

from __future__ import annotations

import ast
import copy
import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Mapping
from typing import Any

from . import graph, providers
from .baseoperator import BaseOperator, Context, MappedOperator
from .dag import DAG
from .datasets import Asset
from .exceptions import AirflowSkipException
from .groups import TaskGroup
from .helpers import as_list, determine_kwargs, unique_name
from .operators import bash, python, sensors, virtualenv
from .xcomarg import Expansion, MappedArgument, PlainXComArg, producers


def get_unique_task_id(task_id: str, dag: DAG | None = None, task_group: TaskGroup | None = None) -> str:
    dag, group = graph.placement(dag, task_group)
    return unique_name(task_id, dag.task_dict, group.child_id("")) if dag and group else task_id


class DecoratedOperator(BaseOperator):
    """Comes first among the bases of an operator that a decorator builds, here and in providers."""

    template_fields: Collection[str] = ("op_args", "op_kwargs")

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        task_id: str,
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        kwargs_to_upstream: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        inspect.signature(python_callable).bind_partial(*(op_args or ()), **(op_kwargs or {}))
        task_id = get_unique_task_id(task_id, kwargs.get("dag"), kwargs.get("task_group"))
        call = {"python_callable": python_callable, "op_args": op_args or (), "op_kwargs": op_kwargs or {}}
        vars(self).update(call)
        if isinstance(self, python.PythonOperator | sensors.PythonSensor):
            kwargs_to_upstream = call
        super().__init__(task_id=task_id, **(kwargs_to_upstream or {}), **kwargs)

    def get_python_source(self) -> str:
        return virtualenv.source_of(vars(self)["python_callable"])


class _PythonDecoratedOperator(DecoratedOperator, python.PythonOperator):
    custom_operator_name = "@task"
    template_fields = python.PythonOperator.template_fields


class DecoratedSensorOperator(DecoratedOperator, sensors.PythonSensor):
    custom_operator_name = "@task.sensor"
    template_fields = sensors.PythonSensor.template_fields


class _BashDecoratedOperator(DecoratedOperator, bash.BashOperator):
    custom_operator_name = "@task.bash"
    template_fields = ("op_args", "op_kwargs", "env", "cwd")

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(bash_command="", **kwargs)

    def execute(self, context: Context) -> Any:
        command = python.call_with_context(self, context)
        if not isinstance(command, str) or not command.strip():
            raise TypeError(f"the function of a @task.bash must return a command, not {command!r}")
        self.bash_command = self._baram_render_command(command, context, self.get_template_env())
        return super().execute(context)


def _decorated(name: str, base: type[BaseOperator]) -> type[BaseOperator]:
    fields = {"custom_operator_name": f"@task.{name}", "template_fields": base.template_fields}
    return type(
        f"_{base.__name__.removesuffix('Operator')}DecoratedOperator",
        (DecoratedOperator, base),
        {**fields, "__module__": __name__},
    )


def _returns_mapping(function: Callable[..., Any]) -> bool:
    annotation = getattr(function, "__annotations__", {}).get("return")
    if isinstance(annotation, str):  # `from __future__ import annotations`; its arguments may not be importable.
        head = ast.parse(annotation, mode="eval").body
        name = ast.unparse(head.value if isinstance(head, ast.Subscript) else head)
        if re.fullmatch(r"(\w+\.)*([dD]ict|(Mutable)?Mapping)", name):
            return True
        annotation = function.__globals__.get(name)
    kind = getattr(annotation, "__origin__", annotation)
    return isinstance(kind, type) and issubclass(kind, Mapping)


class TaskDecorator:
    """A decorated function. Calling it adds a task to the open DAG, and `function` is the original."""

    def __init__(
        self, function: Callable[..., Any], operator_class: type[BaseOperator], kwargs: dict[str, Any]
    ) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.operator_class = operator_class
        self.kwargs = {"task_id": function.__name__, **kwargs}
        # What @setup, @teardown and run_if do to each task that is made.
        self.adjustments: tuple[Callable[[BaseOperator], Any], ...] = ()

    def _changed(self, *adjustments: Callable[[BaseOperator], Any], **kwargs: Any) -> TaskDecorator:
        changed = copy.copy(self)
        changed.kwargs = {**self.kwargs, **kwargs}
        changed.adjustments = (*self.adjustments, *adjustments)
        return changed

    def _finish(self, operator: BaseOperator) -> PlainXComArg:
        if self.function.__doc__ and not (operator.doc or operator.doc_md):
            operator.doc_md = textwrap.dedent(self.function.__doc__)
        for adjust in self.adjustments:
            adjust(operator)
        return operator.output

    def __call__(self, *args: Any, **kwargs: Any) -> PlainXComArg:
        arguments = {**self.kwargs, "op_args": args, "op_kwargs": {**self.kwargs.get("op_kwargs", {}), **kwargs}}
        return self._finish(self.operator_class(python_callable=self.function, **arguments))

    def override(self, **kwargs: Any) -> TaskDecorator:
        return self._changed(**kwargs)

    def partial(self, **kwargs: Any) -> TaskDecorator:
        return self._changed(op_kwargs={**self.kwargs.get("op_kwargs", {}), **kwargs})

    def expand(self, **mapped: Any) -> PlainXComArg:
        inspect.signature(self.function).bind_partial(**self.kwargs.get("op_kwargs", {}), **mapped)
        return self._map(Expansion(mapped))

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> PlainXComArg:
        return self._map(Expansion({None: kwargs}))

    def _map(self, expansion: Expansion) -> PlainXComArg:
        task_id = get_unique_task_id(self.kwargs["task_id"], self.kwargs.get("dag"), self.kwargs.get("task_group"))
        kwargs = {**self.kwargs, "task_id": task_id, "python_callable": self.function}
        operator = MappedOperator.of(self.operator_class, kwargs, expansion)
        operator.maps_op_kwargs = True
        return self._finish(operator)


def task_decorator_factory(
    python_callable: Callable[..., Any] | None = None,
    *,
    multiple_outputs: bool | None = None,
    decorated_operator_class: type[BaseOperator],
    **kwargs: Any,
) -> Any:
    def decorate(function: Callable[..., Any]) -> TaskDecorator:
        if not callable(function):
            raise TypeError(f"@task takes its arguments by name, such as task_id={function!r}")
        several = _returns_mapping(function) if multiple_outputs is None else multiple_outputs
        return TaskDecorator(function, decorated_operator_class, {**kwargs, "multiple_outputs": several})

    return decorate if python_callable is None else decorate(python_callable)


def _kind(operator_class: type[BaseOperator]) -> Callable[..., Any]:
    return staticmethod(functools.partial(task_decorator_factory, decorated_operator_class=operator_class))


def _conditional(runs_when: bool) -> Callable[..., Any]:
    def with_condition(condition: Callable[[Context], Any], skip_message: str | None = None) -> Any:
        def decorate(decorated: TaskDecorator) -> TaskDecorator:
            earlier = decorated.kwargs.get("pre_execute")

            def check(context: Context) -> None:
                if bool(condition(context)) != runs_when:
                    raise AirflowSkipException(skip_message or "the task's condition says so")
                if earlier:
                    earlier(context)

            return decorated.override(pre_execute=check)

        return decorate

    return staticmethod(with_condition)


class _Task:
    __call__ = _kind(_PythonDecoratedOperator)
    sensor = _kind(DecoratedSensorOperator)
    branch = _kind(_decorated("branch", python.BranchPythonOperator))
    short_circuit = _kind(_decorated("short_circuit", python.ShortCircuitOperator))
    external_python = _kind(_decorated("external_python", virtualenv.ExternalPythonOperator))
    branch_external_python = _kind(_decorated("branch_external_python", virtualenv.BranchExternalPythonOperator))
    branch_virtualenv = _kind(_decorated("branch_virtualenv", virtualenv.BranchPythonVirtualenvOperator))
    # These three hide the modules of the same names from here on.
    virtualenv = _kind(_decorated("virtualenv", virtualenv.PythonVirtualenvOperator))
    python = _kind(_PythonDecoratedOperator)
    bash = _kind(_BashDecoratedOperator)
    run_if = _conditional(True)
    skip_if = _conditional(False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return providers.task_decorator(name)


task = _Task()


def _as_task(function: Any) -> TaskDecorator:
    decorated: TaskDecorator = function if isinstance(function, TaskDecorator) else task(function)
    return decorated


def setup(function: Callable[..., Any]) -> TaskDecorator:
    return _as_task(function)._changed(BaseOperator.as_setup)


def teardown(function: Callable[..., Any] | None = None, *, on_failure_fail_dagrun: bool = False) -> Any:
    def decorate(function: Callable[..., Any]) -> TaskDecorator:
        return _as_task(function)._changed(lambda made: made.as_teardown(on_failure_fail_dagrun=on_failure_fail_dagrun))

    return decorate(function) if function else decorate


class _GroupDecorator:
    def __init__(self, function: Callable[..., Any], options: dict[str, Any], fixed: dict[str, Any]) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.options = options
        self.fixed = fixed

    def _open(self) -> TaskGroup:
        defaults = {"group_id": self.function.__name__, "tooltip": self.function.__doc__ or ""}
        return TaskGroup(**{**defaults, **self.options, "add_suffix_on_collision": True})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with self._open() as group:
            result = self.function(*args, **self.fixed, **kwargs)
        return group if result is None else result

    def override(self, **options: Any) -> _GroupDecorator:
        return _GroupDecorator(self.function, {**self.options, **options}, self.fixed)

    def partial(self, **kwargs: Any) -> _GroupDecorator:
        return _GroupDecorator(self.function, self.options, {**self.fixed, **kwargs})

    def expand(self, **mapped: Any) -> Any:
        return self._map(Expansion(mapped), mapped)

    def expand_kwargs(self, kwargs: Any) -> Any:
        return self._map(Expansion({None: kwargs}), inspect.signature(self.function).parameters.keys() - self.fixed)

    def _map(self, expansion: Expansion, names: Collection[str]) -> Any:
        with self._open() as group:
            group._baram_expansion = expansion
            result = self.function(**self.fixed, **{name: MappedArgument(expansion, name) for name in names})
        group.set_upstream(list(producers(expansion.arguments)))
        return group if result is None else result


def task_group(python_callable: Any = None, **options: Any) -> Any:
    if callable(python_callable):
        return _GroupDecorator(python_callable, options, {})
    if python_callable is not None:
        options["group_id"] = python_callable
    return lambda function: _GroupDecorator(function, options, {})


def asset(
    *, uri: str | None = None, name: str | None = None, extra: Any = None, group: str = "asset", **dag_arguments: Any
) -> Callable[[Any], Asset]:
    """Makes a DAG whose one task is the function, and returns the dataset that it updates."""

    def decorate(decorated: Any) -> Asset:
        function = getattr(decorated, "function", decorated)
        made = Asset(name or function.__name__, uri, extra=extra, group=group)
        # An argument named after an asset gets that asset.
        known = {key: value for key, value in function.__globals__.items() if isinstance(value, Asset)}

        def produce(**context: Any) -> Any:
            return function(**determine_kwargs(function, (), {**known, "self": made, "context": context}))

        with DAG(dag_arguments.pop("dag_id", None) or made.name, **dag_arguments) as dag:
            dag._baram_ignored.append("@asset")
            if isinstance(decorated, TaskDecorator):
                decorated.override(outlets=[made, *as_list(decorated.kwargs.get("outlets"))])()
            else:
                python.PythonOperator(task_id=function.__name__, python_callable=produce, outlets=[made])
        return made

    return decorate
