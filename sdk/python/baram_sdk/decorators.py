"""TaskFlow: @task and its kinds, @task_group, @setup, @teardown and @asset."""

from __future__ import annotations

import copy
import functools
import inspect
import textwrap
import types
import typing
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from . import graph, providers, rules
from .baseoperator import BaseOperator, Context, MappedOperator
from .dag import DAG
from .datasets import Asset
from .exceptions import ONLY_IN_AIRFLOW_3, AirflowException, AirflowSkipException, UnsupportedError
from .groups import MappedTaskGroup, TaskGroup, is_stored
from .helpers import as_list, determine_kwargs, unique_name
from .operators import bash, python, sensors, virtualenv
from .states import TriggerRule
from .xcomarg import Expansion, MappedArgument, PlainXComArg, producers

# The names for which a function gets a value from the context.
KNOWN_CONTEXT_KEYS = frozenset(
    """
    conf conn dag dag_run data_interval_end data_interval_start ds ds_nodash exception execution_date expanded_ti_count
    inlet_events inlets logical_date macros map_index_template next_ds next_ds_nodash next_execution_date outlet_events
    outlets params prev_data_interval_end_success prev_data_interval_start_success prev_ds prev_ds_nodash
    prev_end_date_success prev_execution_date prev_execution_date_success prev_start_date_success reason run_id task
    task_instance task_instance_key_str templates_dict test_mode ti tomorrow_ds tomorrow_ds_nodash
    triggering_dataset_events try_number ts ts_nodash ts_nodash_with_tz var yesterday_ds yesterday_ds_nodash
    """.split()
)


def get_unique_task_id(task_id: str, dag: DAG | None = None, task_group: TaskGroup | None = None) -> str:
    dag, group = graph.placement(dag, task_group)
    return unique_name(task_id, dag.task_dict, group.child_id("")) if dag and group else task_id


def _check_call(signature: inspect.Signature, args: Collection[Any], kwargs: Mapping[str, Any]) -> None:
    """Checks that the arguments and the context together give the function all that it needs."""
    given = signature.bind_partial(*args, **kwargs).arguments
    for name, parameter in signature.parameters.items():
        has_default = parameter.default is not parameter.empty
        if name in KNOWN_CONTEXT_KEYS and has_default and parameter.default is not None:
            raise ValueError(f"Context key parameter {name} can't have a default other than None")
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if not (name in given or name in KNOWN_CONTEXT_KEYS or has_default or is_variadic):
            raise TypeError(f"missing a required argument: {name!r}")


class DecoratedOperator(BaseOperator):
    """Comes first among the bases of an operator that a decorator builds, here and in providers."""

    template_fields: Collection[str] = ("op_args", "op_kwargs")
    shallow_copy_attrs: Sequence[str] = ("python_callable",)
    _baram_decorated = True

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
        signature = inspect.signature(python_callable)
        op_args, op_kwargs = op_args or (), dict(op_kwargs or {})
        if not isinstance(self, sensors.PythonSensor):
            # As in Airflow, default_args also fill the function's own arguments.
            by_position = signature.bind_partial(*op_args).arguments
            for name in (signature.parameters.keys() - by_position.keys()) & self._default_args.keys():
                op_kwargs.setdefault(name, self._default_args[name])
            if rules.enforced():
                _check_call(signature, op_args, op_kwargs)
        signature.bind_partial(*op_args, **op_kwargs)
        if not self._baram_from_mapped:
            task_id = get_unique_task_id(task_id, kwargs.get("dag"), kwargs.get("task_group"))
        call = {"python_callable": python_callable, "op_args": op_args, "op_kwargs": op_kwargs}
        vars(self).update(call)
        if isinstance(self, python.PythonOperator | sensors.PythonSensor):
            kwargs_to_upstream = call
        super().__init__(task_id=task_id, **(kwargs_to_upstream or {}), **kwargs)

    def execute(self, context: Context) -> Any:
        """As in Airflow, a dataset among the arguments becomes an inlet, and one in the result an outlet."""
        arguments = (*vars(self)["op_args"], *vars(self)["op_kwargs"].values())
        self.add_inlets(argument for argument in arguments if isinstance(argument, Asset))
        result = super().execute(context)
        self.add_outlets(item for item in (result if isinstance(result, list) else [result]) if isinstance(item, Asset))
        return result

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
    if annotation is None:
        return False
    try:
        # Only the result's type is evaluated, since those of the arguments may not have been imported.
        holder = types.SimpleNamespace(__annotations__={"return": annotation})
        hint = typing.get_type_hints(holder, getattr(function, "__globals__", {}))["return"]
    except (NameError, TypeError):
        return False
    kind = getattr(hint, "__origin__", hint)
    return isinstance(kind, type) and issubclass(kind, Mapping)


class DecoratedMappedOperator(MappedOperator):
    maps_op_kwargs = True


class _Expandable:
    """What the decorators of tasks and of groups share."""

    function: Callable[..., Any]

    @property
    def function_signature(self) -> inspect.Signature:
        return inspect.signature(self.function)


class TaskDecorator(_Expandable):
    """A decorated function. Calling it adds a task to the open DAG, and `function` is the original."""

    is_setup = is_teardown = on_failure_fail_dagrun = False

    def __init__(
        self,
        function: Callable[..., Any],
        operator_class: type[BaseOperator],
        multiple_outputs: bool,
        kwargs: dict[str, Any],
    ) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.operator_class = operator_class
        self.multiple_outputs = multiple_outputs
        self.kwargs = {"task_id": function.__name__, **kwargs}

    def _arguments(self) -> dict[str, Any]:
        if self.is_teardown and "trigger_rule" in self.kwargs:
            rules.reject(ValueError(f"{self.kwargs['task_id']} is a teardown, so it cannot have a trigger_rule"))
        arguments = {"multiple_outputs": self.multiple_outputs, **self.kwargs, "python_callable": self.function}
        arguments.pop("on_failure_fail_dagrun", None)
        return arguments

    def _finish(self, operator: BaseOperator) -> PlainXComArg:
        documented = operator.doc or operator.doc_md or operator.doc_json or operator.doc_rst or operator.doc_yaml
        if self.function.__doc__ and not documented:
            operator.doc_md = textwrap.dedent(self.function.__doc__)
        if self.is_setup:
            operator.as_setup()
        if self.is_teardown:
            operator.as_teardown()
        if self.kwargs.get("on_failure_fail_dagrun", self.on_failure_fail_dagrun):
            operator.on_failure_fail_dagrun = True
        return operator.output

    def __call__(self, *args: Any, **kwargs: Any) -> PlainXComArg:
        call = {"op_args": args, "op_kwargs": {**self.kwargs.get("op_kwargs", {}), **kwargs}}
        return self._finish(self.operator_class(**{**self._arguments(), **call}))

    def override(self, **kwargs: Any) -> TaskDecorator:
        changed = copy.copy(self)
        changed.kwargs = {**self.kwargs, **kwargs}
        return changed

    def _check_names(self, method: str, kwargs: Mapping[str, Any]) -> None:
        if reserved := sorted(KNOWN_CONTEXT_KEYS & kwargs.keys()):
            rules.reject(ValueError(f"cannot call {method}() on task context variable {', '.join(reserved)}"))
        self.function_signature.bind_partial(**self.kwargs.get("op_kwargs", {}), **kwargs)

    def partial(self, **kwargs: Any) -> TaskDecorator:
        if rules.enforced():
            self._check_names("partial", kwargs)
        return self.override(op_kwargs={**self.kwargs.get("op_kwargs", {}), **kwargs})

    def expand(self, **mapped: Any) -> PlainXComArg:
        self._check_names("expand", mapped)
        if self.kwargs.get("trigger_rule") == TriggerRule.ALWAYS and any(producers(mapped)):
            rules.reject(ValueError("a task that expands over another's result cannot have the trigger rule always"))
        return self._map(Expansion(mapped), strict=False)

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> PlainXComArg:
        return self._map(Expansion({None: kwargs}), strict=strict)

    def _map(self, expansion: Expansion, *, strict: bool) -> PlainXComArg:
        task_id = get_unique_task_id(self.kwargs["task_id"], self.kwargs.get("dag"), self.kwargs.get("task_group"))
        kwargs = {"op_kwargs": {}, **self._arguments(), "task_id": task_id}
        operator = DecoratedMappedOperator.of(self.operator_class, kwargs, expansion, strict=strict)
        vars(operator).update(python_callable=self.function, op_kwargs_expand_input=operator.expand_input)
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
        if issubclass(decorated_operator_class, DecoratedSensorOperator | _BashDecoratedOperator):
            several = False
        return TaskDecorator(function, decorated_operator_class, several, kwargs)

    return decorate if python_callable is None else decorate(python_callable)


def _kind(operator_class: type[BaseOperator]) -> Callable[..., Any]:
    def form(python_callable: Any = None, multiple_outputs: bool | None = None, **kwargs: Any) -> Any:
        return task_decorator_factory(
            python_callable, multiple_outputs=multiple_outputs, decorated_operator_class=operator_class, **kwargs
        )

    return staticmethod(form)


def _python_first(operator_class: type[BaseOperator]) -> Callable[..., Any]:
    """Returns @task.external_python, whose first argument is the interpreter."""

    def form(python: Any = None, python_callable: Any = None, **kwargs: Any) -> Any:
        interpreter = {} if python is None else {"python": python}
        return task_decorator_factory(python_callable, decorated_operator_class=operator_class, **interpreter, **kwargs)

    return staticmethod(form)


def _conditional(runs_when: bool) -> Callable[..., Any]:
    def with_condition(condition: Callable[[Context], Any], skip_message: str | None = None) -> Any:
        def decorate(decorated: TaskDecorator) -> TaskDecorator:
            if not isinstance(decorated, TaskDecorator):
                raise TypeError("@task.run_if and @task.skip_if go above a @task")
            earlier = decorated.kwargs.get("pre_execute")

            def check(context: Context) -> None:
                if earlier:
                    earlier(context)
                answer = condition(context)
                holds, message = answer if isinstance(answer, tuple) else (answer, None)
                if bool(holds) != runs_when:
                    raise AirflowSkipException(message or skip_message or "the task's condition says so")

            decorated.kwargs["pre_execute"] = check
            return decorated

        return decorate

    return staticmethod(with_condition)


class _Task:
    __call__ = _kind(_PythonDecoratedOperator)
    sensor = _kind(DecoratedSensorOperator)
    branch = _kind(_decorated("branch", python.BranchPythonOperator))
    short_circuit = _kind(_decorated("short_circuit", python.ShortCircuitOperator))
    external_python = _python_first(_decorated("external_python", virtualenv.ExternalPythonOperator))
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
    if isinstance(function, _GroupDecorator):
        raise AirflowException("a group cannot be a setup or a teardown")
    decorated: TaskDecorator = function if isinstance(function, TaskDecorator) else task(function)
    return decorated


def setup(func: Callable[..., Any]) -> TaskDecorator:
    decorated = _as_task(func)
    decorated.is_setup = True
    return decorated


def teardown(_func: Callable[..., Any] | None = None, *, on_failure_fail_dagrun: bool = False) -> Any:
    def decorate(function: Callable[..., Any]) -> TaskDecorator:
        decorated = _as_task(function)
        decorated.is_teardown = True
        decorated.on_failure_fail_dagrun = on_failure_fail_dagrun
        return decorated

    return decorate(_func) if _func else decorate


python_task, bash_task, sensor_task, branch_task = task.python, task.bash, task.sensor, task.branch
short_circuit_task, virtualenv_task, external_python_task = task.short_circuit, task.virtualenv, task.external_python
branch_virtualenv_task, branch_external_python_task = task.branch_virtualenv, task.branch_external_python
setup_task, teardown_task, run_if, skip_if = setup, teardown, task.run_if, task.skip_if
Task = TaskDecorator


class _GroupDecorator(_Expandable):
    def __init__(
        self, function: Callable[..., Any], options: dict[str, Any], fixed: dict[str, Any], text: str | None = None
    ) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.tg_kwargs = options
        self.partial_kwargs = fixed
        self._text = text

    def _open(self, kind: type[TaskGroup] = TaskGroup) -> TaskGroup:
        defaults = {"group_id": self.function.__name__, "tooltip": self.function.__doc__ or ""}
        # Airflow ignores the text in @task_group("text"), unlike a stored version that has a group of that name.
        parent = graph.placement(self.tg_kwargs.get("dag"), self.tg_kwargs.get("parent_group"))[1]
        if self._text and parent and is_stored(parent.child_id(self._text)):
            defaults["group_id"] = self._text
        return kind(**{**defaults, **self.tg_kwargs, "add_suffix_on_collision": True})

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with self._open() as group:
            result = self.function(*args, **self.partial_kwargs, **kwargs)
        return group if result is None else result

    def override(self, **options: Any) -> _GroupDecorator:
        return _GroupDecorator(self.function, {**self.tg_kwargs, **options}, self.partial_kwargs, self._text)

    def partial(self, **kwargs: Any) -> _GroupDecorator:
        return _GroupDecorator(self.function, self.tg_kwargs, {**self.partial_kwargs, **kwargs}, self._text)

    def expand(self, **mapped: Any) -> Any:
        return self._map(Expansion(mapped), mapped)

    def expand_kwargs(self, kwargs: Any) -> Any:
        return self._map(Expansion({None: kwargs}), self.function_signature.parameters.keys() - self.partial_kwargs)

    def _map(self, expansion: Expansion, names: Collection[str]) -> Any:
        with self._open(MappedTaskGroup) as group:
            group._baram_expansion = expansion
            result = self.function(**self.partial_kwargs, **{name: MappedArgument(expansion, name) for name in names})
        group.set_upstream(list(producers(expansion.arguments)))
        return group if result is None else result


def task_group(python_callable: Any = None, **options: Any) -> Any:
    if callable(python_callable):
        return _GroupDecorator(python_callable, options, {})
    return lambda function: _GroupDecorator(function, options, {}, python_callable)


def asset(
    *, uri: str | None = None, name: str | None = None, extra: Any = None, group: str = "asset", **dag_arguments: Any
) -> Callable[[Any], Asset]:
    """Makes a DAG whose one task is the function, and returns the dataset that it updates."""
    rules.reject(UnsupportedError(f"@asset is not supported: {ONLY_IN_AIRFLOW_3}"))

    def decorate(decorated: Any) -> Asset:
        function = getattr(decorated, "function", decorated)
        made = Asset(name or function.__name__, uri, extra=extra, group=group)
        # An argument named after an asset gets that asset.
        known = {key: value for key, value in function.__globals__.items() if isinstance(value, Asset)}

        def produce(**context: Any) -> Any:
            return function(**determine_kwargs(function, (), {**known, "self": made, "context": context}))

        with DAG(dag_arguments.pop("dag_id", None) or made.name, **dag_arguments):
            if isinstance(decorated, TaskDecorator):
                decorated.override(outlets=[made, *as_list(decorated.kwargs.get("outlets"))])()
            else:
                python.PythonOperator(task_id=function.__name__, python_callable=produce, outlets=[made])
        return made

    return decorate
