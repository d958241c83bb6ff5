"""Where the arguments that a DAG or a task leaves out come from: default_args, and Airflow's settings."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import inspect
import types
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import graph, rules
from .configuration import conf, to_boolean
from .exceptions import AirflowConfigException, AirflowException
from .params import ParamsDict
from .states import WeightRule

if TYPE_CHECKING:
    from .dag import DAG
    from .groups import TaskGroup

# What is wrong with the settings. It is reported by the DAG, since an error in this import would name no file.
_faults: list[str] = []


def _setting(section: str, key: str, convert: Callable[[str], Any], fallback: Any) -> Any:
    """As in Airflow, a default is read once, before any DAG file runs."""
    text = conf.get(section, key) if conf.written(section, key) else None
    if not text:
        return fallback
    try:
        return convert(text)
    except ValueError:
        _faults.append(f"Airflow's setting [{section}] {key} cannot be {text!r}")
        return fallback


def _seconds(text: str) -> dt.timedelta:
    return dt.timedelta(seconds=int(text))


def check_settings() -> None:
    if _faults:
        raise AirflowConfigException("; ".join(_faults))


DEFAULT_OWNER = _setting("operators", "default_owner", str, "airflow")
DEFAULT_QUEUE = _setting("operators", "default_queue", str, "default")
DEFAULT_RETRIES = _setting("core", "default_task_retries", int, 0)
DEFAULT_RETRY_DELAY = _setting("core", "default_task_retry_delay", _seconds, dt.timedelta(minutes=5))
DEFAULT_TASK_EXECUTION_TIMEOUT = _setting("core", "default_task_execution_timeout", _seconds, None)
DEFAULT_WEIGHT_RULE = _setting("core", "default_task_weight_rule", WeightRule, WeightRule.DOWNSTREAM)
DEFAULT_IGNORE_FIRST_DEPENDS_ON_PAST = _setting(
    "scheduler", "ignore_first_depends_on_past_by_default", to_boolean, True
)
DEFAULT_EMAIL_ON_FAILURE = _setting("email", "default_email_on_failure", to_boolean, True)
DEFAULT_EMAIL_ON_RETRY = _setting("email", "default_email_on_retry", to_boolean, True)
DEFAULT_POOL_SLOTS = DEFAULT_PRIORITY_WEIGHT = 1

MAX_CONSECUTIVE_FAILED_RUNS = _setting("core", "max_consecutive_failed_dag_runs_per_dag", int, 0)

# These are None where Airflow's setting is not given, and the server then decides.
MAX_ACTIVE_RUNS = _setting("core", "max_active_runs_per_dag", int, None)
MAX_ACTIVE_TASKS = _setting("core", "max_active_tasks_per_dag", int, None)
PAUSED_AT_CREATION = _setting("core", "dags_are_paused_at_creation", to_boolean, None)

_IMMUTABLE = (str, int, float, type(None), dt.date, dt.timedelta, types.FunctionType)


def own_copy(default_args: Mapping[str, Any] | None) -> dict[str, Any]:
    """Copies deeply, so that a later change to the file's dict does not reach the DAG or group."""
    copied = dict(default_args or {})
    for name, value in copied.items():
        if not isinstance(value, _IMMUTABLE):
            try:
                copied[name] = copy.deepcopy(value)
            except Exception as error:
                rules.reject(TypeError(f"Airflow copies default_args, and {name!r} cannot be copied: {error}"))
    return copied


def merged(dag: DAG | None, group: TaskGroup | None, params: Any, default_args: Any) -> tuple[dict[str, Any], Any]:
    """Returns a task's default_args and params, given its own. Params among its own default_args win."""
    arguments = {**(dag.default_args if dag else {}), **(group.default_args if group else {}), **(default_args or {})}
    inherited = dag.params if dag else None
    overriding = default_args.get("params") if default_args else None
    if params and not isinstance(params, Mapping):
        rules.reject(TypeError(f"params must be a mapping, not {params!r}"))
        return arguments, params
    if not (inherited or overriding):
        return arguments, params if not params or isinstance(params, ParamsDict) else ParamsDict(params)
    together = ParamsDict(inherited)
    together.update(params or {})
    together.update(overriding or {})
    return arguments, together


@functools.cache
def parameters_of(init: Callable[..., Any]) -> tuple[frozenset[str], frozenset[str], bool]:
    """Returns the names that an __init__ takes, those that it needs, and whether it takes any others."""
    parameters = list(inspect.signature(init).parameters.values())[1:]
    named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    needed = frozenset(p.name for p in named if p.default is p.empty and p.name != "task_id")
    return frozenset(p.name for p in named), needed, any(p.kind is p.VAR_KEYWORD for p in parameters)


def with_default_args(init: Callable[..., None]) -> Callable[..., None]:
    """Wraps an operator's __init__, so that each argument that it names and is not given comes from default_args."""

    @functools.wraps(init)
    def wrapper(self: Any, *args: Any, **kwargs: Any) -> None:
        names, needed, takes_others = parameters_of(init)
        outermost = "_default_args" not in vars(self)
        if args:
            rules.reject(AirflowException(f"Use keyword arguments when initializing {type(self).__name__}"))
        if kwargs.pop("_airflow_from_mapped", False):
            self._baram_from_mapped = True

        dag, group = graph.placement(kwargs.get("dag"), kwargs.get("task_group"))
        given_params = kwargs.pop("params", None)
        default_args, params = merged(dag, group, given_params, kwargs.pop("default_args", None))
        if not outermost:  # A subclass need not pass on what it was given.
            default_args = {**self._default_args, **default_args}
        self._default_args = default_args
        for name in names & default_args.keys():
            kwargs.setdefault(name, default_args[name])
        if not args and (missing := needed - kwargs.keys() - ({"params"} if params else set())):
            listed = ", ".join(map(repr, sorted(missing)))
            raise AirflowException(f"missing keyword argument {listed} for {type(self).__name__}")
        if params and (takes_others or "params" in names):
            kwargs["params"] = params
        if takes_others or "default_args" in names:
            kwargs["default_args"] = default_args

        init(self, *args, **kwargs)
        if outermost and self.get_dag() and not self._baram_from_mapped:
            self.set_xcomargs_dependencies()

    wrapper.takes_default_args = True  # type: ignore[attr-defined]
    return wrapper
