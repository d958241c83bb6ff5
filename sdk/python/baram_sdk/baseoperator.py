"""The class of every task, and its mapped form."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import inspect
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import jinja2

from . import active, aliases, arguments, graph, rules, timezone
from .configuration import conf
from .exceptions import AirflowException, TaskDeferralError, TaskDeferred, UnsupportedError
from .helpers import as_list, prevent_duplicates, validate_key
from .history import OperatorHistory
from .params import ParamsDict
from .states import XCOM_RETURN_KEY, TriggerRule
from .tasknode import TaskNode
from .templating import Templater
from .unsupported import database_method
from .xcomarg import Expansion, PlainXComArg, producers
from .yields import run_hook

if TYPE_CHECKING:
    from .dag import DAG
    from .groups import TaskGroup

    Context = dict[str, Any]
else:
    Context = dict  # DAG files also pass it to isinstance.

ID_LEN = 250

# Airflow 1.10's provide_context does nothing. Airflow 3's retry_policy is refused at an upload.
_OF_OTHER_VERSIONS = frozenset({"provide_context", "retry_policy"})
_RENAMED_RULES = {"dummy": "always", "none_failed_or_skipped": "none_failed_min_one_success"}
_TYPES = {
    bool: """email_on_retry email_on_failure retry_exponential_backoff depends_on_past ignore_first_depends_on_past
        wait_for_past_depends_before_skipping wait_for_downstream do_xcom_push multiple_outputs
        allow_nested_operators""",
    int: "priority_weight pool_slots max_active_tis_per_dag max_active_tis_per_dagrun",
    str: "queue pool run_as_user map_index_template executor doc doc_md doc_json doc_yaml doc_rst task_display_name",
    dt.timedelta: "execution_timeout",
}
# Two tasks of one class are equal if these are.
_COMPARED = """
    task_id dag_id owner email email_on_retry retry_delay retry_exponential_backoff max_retry_delay start_date end_date
    depends_on_past wait_for_downstream priority_weight sla execution_timeout on_execute_callback on_failure_callback
    on_success_callback on_retry_callback on_skipped_callback do_xcom_push multiple_outputs allow_nested_operators
    executor""".split()


def _only_as_a_task(execute: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps execute, which with allow_nested_operators=False only the operator's own task may call."""

    @functools.wraps(execute)
    def wrapper(self: BaseOperator, *args: Any, **kwargs: Any) -> Any:
        is_nested = not self.allow_nested_operators and active.current.get("task") is not self
        if is_nested and not self._baram_decorated and not conf.getboolean("core", "unit_test_mode"):
            raise AirflowException(f"{type(self).__name__}.execute cannot be called outside TaskInstance!")
        return execute(self, *args, **kwargs)

    return wrapper


class BaseOperator(Templater, TaskNode, OperatorHistory):
    """What Airflow's class does not have is named _baram_..., since subclasses take every other name for themselves."""

    template_fields_renderers: dict[str, str] = {}
    operator_extra_links: Sequence[Any] = ()
    shallow_copy_attrs: Sequence[str] = ()
    ui_color = "#fff"
    ui_fgcolor = "#000"
    start_from_trigger = False
    start_trigger_args: Any = None
    supports_lineage = False
    inherits_from_empty_operator = False
    allow_nested_operators = True
    deps: frozenset[Any] = frozenset()
    subdag = retry_policy = None

    _baram_decorated = False
    _default_args: dict[str, Any]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        if isinstance(execute := vars(cls).get("execute"), types.FunctionType):
            cls.execute = execute if inspect.iscoroutinefunction(execute) else _only_as_a_task(execute)  # type: ignore[method-assign]
        super().__init_subclass__(**kwargs)
        if not hasattr(cls.__init__, "takes_default_args"):
            cls.__init__ = arguments.with_default_args(cls.__init__)  # type: ignore[method-assign]
        if isinstance(cls.template_fields, str):  # ("sql") for ("sql",), which Airflow forgives.
            cls.template_fields = (cls.template_fields,)

    @arguments.with_default_args
    def __init__(
        self,
        task_id: str,
        owner: str = arguments.DEFAULT_OWNER,
        email: str | Iterable[str] | None = None,
        email_on_retry: bool = arguments.DEFAULT_EMAIL_ON_RETRY,
        email_on_failure: bool = arguments.DEFAULT_EMAIL_ON_FAILURE,
        retries: int | None = arguments.DEFAULT_RETRIES,
        retry_delay: dt.timedelta | float = arguments.DEFAULT_RETRY_DELAY,
        retry_exponential_backoff: bool = False,
        max_retry_delay: dt.timedelta | float | None = None,
        start_date: dt.datetime | None = None,
        end_date: dt.datetime | None = None,
        depends_on_past: bool = False,
        ignore_first_depends_on_past: bool = arguments.DEFAULT_IGNORE_FIRST_DEPENDS_ON_PAST,
        wait_for_past_depends_before_skipping: bool = False,
        wait_for_downstream: bool = False,
        dag: DAG | None = None,
        params: Mapping[str, Any] | None = None,
        default_args: dict[str, Any] | None = None,
        priority_weight: int = 1,
        weight_rule: Any = arguments.DEFAULT_WEIGHT_RULE,
        queue: str = arguments.DEFAULT_QUEUE,
        pool: str | None = None,
        pool_slots: int = 1,
        sla: dt.timedelta | None = None,
        execution_timeout: dt.timedelta | None = arguments.DEFAULT_TASK_EXECUTION_TIMEOUT,
        on_execute_callback: Any = None,
        on_failure_callback: Any = None,
        on_success_callback: Any = None,
        on_retry_callback: Any = None,
        on_skipped_callback: Any = None,
        pre_execute: Callable[..., Any] | None = None,
        post_execute: Callable[..., Any] | None = None,
        trigger_rule: str = TriggerRule.ALL_SUCCESS,
        resources: dict[str, Any] | None = None,
        run_as_user: str | None = None,
        task_concurrency: int | None = None,
        map_index_template: str | None = None,
        max_active_tis_per_dag: int | None = None,
        max_active_tis_per_dagrun: int | None = None,
        executor: str | None = None,
        executor_config: Mapping[str, Any] | None = None,
        do_xcom_push: bool = True,
        multiple_outputs: bool = False,
        inlets: Any = None,
        outlets: Any = None,
        task_group: TaskGroup | None = None,
        doc: str | None = None,
        doc_md: str | None = None,
        doc_json: str | None = None,
        doc_yaml: str | None = None,
        doc_rst: str | None = None,
        task_display_name: str | None = None,
        logger_name: str | None = None,
        allow_nested_operators: bool = True,
        **kwargs: Any,
    ) -> None:
        unknown = kwargs and sorted(kwargs.keys() - _OF_OTHER_VERSIONS)
        if unknown and not conf.getboolean("operators", "allow_illegal_arguments", fallback=False):
            raise AirflowException(f"{type(self).__name__} {task_id!r} takes no argument named {', '.join(unknown)}")
        super().__init__()
        if retry_policy := kwargs.get("retry_policy") or self._default_args.get("retry_policy"):
            self.retry_policy = retry_policy
        dag, self.task_group = graph.placement(dag, task_group)
        validate_key(task_id)
        self.task_id = self.task_group.child_id(task_id) if self.task_group else task_id
        self.owner = owner
        self.task_display_name = task_display_name or self.task_id
        self.doc = doc
        self.doc_md = doc_md
        self.doc_json = doc_json
        self.doc_yaml = doc_yaml
        self.doc_rst = doc_rst
        self.params = ParamsDict(params)
        self.trigger_rule = _trigger_rule(trigger_rule, self.task_id)
        self.start_date = start_date and timezone.convert_to_utc(timezone.as_datetime(start_date))
        self.end_date = end_date and timezone.convert_to_utc(timezone.as_datetime(end_date))
        self.depends_on_past = depends_on_past or wait_for_downstream
        self.wait_for_downstream = wait_for_downstream
        self.wait_for_past_depends_before_skipping = wait_for_past_depends_before_skipping
        self.ignore_first_depends_on_past = ignore_first_depends_on_past
        self.retries = int(retries or 0)
        self.retry_delay = timezone.as_timedelta(retry_delay)
        self.retry_exponential_backoff = retry_exponential_backoff
        self.max_retry_delay = None if max_retry_delay is None else timezone.as_timedelta(max_retry_delay)
        self.execution_timeout = execution_timeout
        self.sla = sla
        self.resources = resources
        self.run_as_user = run_as_user
        self.pool = pool or "default_pool"
        self.pool_slots = pool_slots
        self.priority_weight = priority_weight
        self.weight_rule = weight_rule
        self.queue = queue
        self.executor = executor
        self.executor_config = executor_config or {}
        self.max_active_tis_per_dag = max_active_tis_per_dag or task_concurrency or max_active_tis_per_dag
        self.max_active_tis_per_dagrun = max_active_tis_per_dagrun
        self.map_index_template = map_index_template
        self.do_xcom_push = do_xcom_push
        self.multiple_outputs = multiple_outputs
        self.allow_nested_operators = allow_nested_operators
        self.inlets = as_list(inlets)
        self.outlets = as_list(outlets)
        self.email = email
        self.email_on_failure = email_on_failure
        self.email_on_retry = email_on_retry
        self.on_execute_callback = on_execute_callback
        self.on_success_callback = on_success_callback
        self.on_failure_callback = on_failure_callback
        self.on_retry_callback = on_retry_callback
        self.on_skipped_callback = on_skipped_callback
        self._pre_execute_hook = pre_execute
        self._post_execute_hook = post_execute
        self._logger_name = logger_name
        self.upstream_task_ids = set()
        self.downstream_task_ids = set()
        if rules.enforced():
            self._baram_check_arguments()
        if dag:
            self.dag = dag
        if graph.open_scopes:
            graph.open_scopes[-1].tasks.append(self)

    def _baram_check_arguments(self) -> None:
        rules.check_types(self, _TYPES)
        validate_key(self.task_id)
        validate_key(self.pool)
        if self.pool_slots < 1:
            raise ValueError(f"pool slots for {self.task_id} cannot be less than 1")

    def __repr__(self) -> str:
        return f"<Task({self.task_type}): {getattr(self, 'task_id', '')}>"

    def __eq__(self, other: object) -> bool:
        if self is other or type(self) is not type(other):
            return self is other
        return all(getattr(self, name, None) == getattr(other, name, None) for name in _COMPARED)

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "task_id", None)))

    def __deepcopy__(self, memo: dict[int, Any]) -> BaseOperator:
        twin = memo[id(self)] = type(self).__new__(type(self))
        shallow = {*self.shallow_copy_attrs, "params", "_default_args"}
        for name, value in vars(self).items():
            vars(twin)[name] = copy.copy(value) if name in shallow else copy.deepcopy(value, memo)
        return twin

    def __or__(self, other: BaseOperator) -> BaseOperator:
        """`a | b` makes a's outlets the inlets of b, which follows it."""
        if not isinstance(other, BaseOperator):
            raise TypeError(f"{other!r} is not an operator")
        if not (self.outlets or self.supports_lineage):
            raise ValueError(f"{self.task_id} has no outlets to pass on")
        other.add_inlets([self.task_id])
        self.set_downstream(other)
        return self

    def __gt__(self, other: Any) -> BaseOperator:
        self.add_outlets(_entities(other))
        return self

    def __lt__(self, other: Any) -> BaseOperator:
        self.add_inlets(_entities(other))
        return self

    def add_inlets(self, inlets: Iterable[Any]) -> None:
        self.inlets.extend(inlets)

    def add_outlets(self, outlets: Iterable[Any]) -> None:
        self.outlets.extend(outlets)

    def get_inlet_defs(self) -> list[Any]:
        return self.inlets

    def get_outlet_defs(self) -> list[Any]:
        return self.outlets

    def prepare_for_execution(self) -> BaseOperator:
        """Returns the copy that a try runs, so that the DAG's own task keeps its templates."""
        return copy.copy(self)

    def unmap(self, resolve: Any) -> BaseOperator:
        return self

    def execute(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no execute method")

    def pre_execute(self, context: Context) -> None:
        if self.inlets and self._dag:
            self._baram_inherit_inlets()
        if self._pre_execute_hook:
            run_hook(self._pre_execute_hook, context)

    def _baram_inherit_inlets(self) -> None:
        """Among the inlets, an earlier task's id stands for its outlets, and "auto" for those of all parents."""
        words = {inlet for inlet in as_list(self.inlets) if isinstance(inlet, str)}
        if not words:
            return
        task_ids = words & self.get_flat_relative_ids(upstream=True)
        if words & {"auto", "AUTO"}:
            task_ids |= self.upstream_task_ids
        inherited = [outlet for task in self._baram_tasks(task_ids) for outlet in as_list(task.outlets)]
        self.inlets = [inlet for inlet in as_list(self.inlets) if not isinstance(inlet, str)] + inherited

    def post_execute(self, context: Context, result: Any = None) -> None:
        if self._post_execute_hook:
            run_hook(self._post_execute_hook, context, result)

    def on_kill(self) -> None:
        """Runs when the task is told to stop. Its process group is killed afterwards in any case."""

    def dry_run(self) -> None:
        for field in self.template_fields:
            self.log.info("The template of %s is: %s", field, getattr(self, field))

    def defer(
        self, *, trigger: Any, method_name: str, kwargs: dict[str, Any] | None = None, timeout: Any = None
    ) -> NoReturn:
        raise TaskDeferred(trigger=trigger, method_name=method_name, kwargs=kwargs, timeout=timeout)

    def resume_execution(self, next_method: str, next_kwargs: dict[str, Any] | None, context: Context) -> Any:
        if next_method == "__fail__":  # Airflow's word for a trigger that has failed or timed out.
            raise TaskDeferralError((next_kwargs or {}).get("error", "Unknown"))
        return getattr(self, next_method)(context, **(next_kwargs or {}))

    def _baram_native(self) -> Any:
        """Returns the Go operator that does the same and its arguments, or why there is none. Not for subclasses."""
        return None

    def _baram_alone(self, context: Context) -> bool:
        """Tells whether only this package's code runs in the task, so that it can end and be run again to go on."""
        if self.on_execute_callback or self._pre_execute_hook or vars(self).keys() & {"pre_execute", "execute", "poke"}:
            return False
        return type(self).__module__.startswith(f"{__package__}.") and context.get("task") is self

    @functools.cached_property  # Which a subclass can also assign.
    def operator_class(self) -> type[BaseOperator]:
        return type(self)

    @property
    def task_type(self) -> str:
        return type(self).__name__

    @property
    def operator_name(self) -> str:
        return getattr(self, "custom_operator_name", self.task_type)

    @property
    def output(self) -> PlainXComArg:
        return PlainXComArg(self)

    @property
    def operator_extra_link_dict(self) -> dict[str, Any]:
        return {link.name: link for link in self.operator_extra_links}

    @functools.cached_property
    def extra_links(self) -> list[str]:
        return sorted(self.operator_extra_link_dict)

    def get_extra_links(self, ti: Any, link_name: str) -> Any:
        link = self.operator_extra_link_dict.get(link_name)
        return link and link.get_link(self, ti_key=ti.key)

    def get_template_env(self, dag: Any = None) -> jinja2.Environment:
        return super().get_template_env(dag or self._dag)

    @staticmethod
    def xcom_push(context: Context, key: str, value: Any, execution_date: dt.datetime | None = None) -> None:
        context["ti"].xcom_push(key=key, value=value, execution_date=execution_date)

    @staticmethod
    def xcom_pull(
        context: Context,
        task_ids: Any = None,
        dag_id: str | None = None,
        key: str = XCOM_RETURN_KEY,
        include_prior_dates: bool | None = None,
        session: Any = None,
        **kwargs: Any,
    ) -> Any:
        return context["ti"].xcom_pull(
            key=key, task_ids=task_ids, dag_id=dag_id, include_prior_dates=include_prior_dates, **kwargs
        )

    expand_mapped_task = database_method("expand_mapped_task")
    get_mapped_ti_count = database_method("get_mapped_ti_count")

    @classmethod
    def partial(cls, **kwargs: Any) -> OperatorPartial:
        return OperatorPartial(cls, kwargs)


def _trigger_rule(given: str, task_id: str) -> TriggerRule:
    try:
        rule = TriggerRule(_RENAMED_RULES.get(given, given))
    except ValueError:
        raise AirflowException(f"the trigger_rule of {task_id} cannot be {given!r}") from None
    if rule is TriggerRule.ALL_DONE_MIN_ONE_SUCCESS:
        rules.reject(AirflowException(f"the trigger_rule of {task_id} is {rule}, which only Airflow 3 has"))
    return rule


def _entities(given: Any) -> list[Any]:
    """Returns what stands beside > or <, where a task is most likely a slip for >> or <<."""
    entities = as_list(given)
    for entity in entities:
        if isinstance(entity, graph.DependencyMixin | str):
            raise TypeError(f"{entity!r} cannot be an inlet or an outlet: tasks are joined with >> and <<")
    return entities


_BASE_ARGUMENTS = arguments.parameters_of(inspect.unwrap(BaseOperator.__init__))[0]
# Those that place a task, or that it keeps under another name. The rest are attributes.
_NOT_ATTRIBUTES = {"task_id", "dag", "task_group", "params", "default_args", "task_concurrency", "logger_name"}
_NOT_ATTRIBUTES |= {"pre_execute", "post_execute", "start_date", "end_date"}
_SHARED = _BASE_ARGUMENTS - _NOT_ATTRIBUTES
# BaseOperator's arguments that may differ between the instances of a mapped task.
_MAPPABLE = {"params", "do_xcom_push", "multiple_outputs", "pre_execute", "post_execute"}
_MAPPABLE |= {"email_on_retry", "email_on_failure"}


class OperatorPartial:
    def __init__(self, operator_class: type[BaseOperator], kwargs: dict[str, Any]) -> None:
        self.operator_class = operator_class
        self._check_names("partial", kwargs)
        # The task belongs where partial() was called, wherever it is expanded.
        dag, group = graph.placement(kwargs.get("dag"), kwargs.get("task_group"))
        self.kwargs = {**kwargs, "dag": dag, "task_group": group}

    def _check_names(self, method: str, kwargs: Mapping[str, Any]) -> None:
        if not rules.enforced():
            return
        inits = (vars(base).get("__init__") for base in self.operator_class.__mro__)
        known = {name for init in inits if inspect.isfunction(init) for name in arguments.parameters_of(init)[0]}
        known |= {"provide_context", *(f"{kind}_conn_id" for kind in aliases.SQL_OPERATORS.values())}
        if unknown := sorted(kwargs.keys() - known):
            name = self.operator_class.__name__
            raise TypeError(f"{name}.{method}() got an unexpected keyword argument: {', '.join(unknown)}")

    def expand(self, **mapped: Any) -> MappedOperator:
        prevent_duplicates(self.kwargs.keys() - {"params"}, mapped, fail_reason="unmappable or already specified")
        self._check_names("expand", mapped)
        if rules.enforced():
            prevent_duplicates(_BASE_ARGUMENTS - _MAPPABLE, mapped, fail_reason="unmappable")
        return MappedOperator.of(self.operator_class, self.kwargs, Expansion(mapped))

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> MappedOperator:
        return MappedOperator.of(self.operator_class, self.kwargs, Expansion({None: kwargs}), strict=strict)


class MappedOperator(BaseOperator):
    """Holds a mapped task's place in the graph. Each instance builds the real operator when it runs.

    As in Airflow, attributes such as retries live in partial_kwargs, so a change to either reaches the instances.
    """

    partial_kwargs: dict[str, Any]
    _baram_expansion: Expansion
    # A @task expands over its function's arguments, which are not the operator's.
    maps_op_kwargs = False
    _baram_strict = False
    # The attributes that the file has not given, with the values that they started with.
    _baram_implied: dict[str, Any]

    @classmethod
    def of(
        cls, operator_class: type[BaseOperator], kwargs: dict[str, Any], expansion: Expansion, *, strict: bool = False
    ) -> MappedOperator:
        task = cls.__new__(cls)
        task.partial_kwargs = {}
        task.operator_class = operator_class
        common = _BASE_ARGUMENTS | {"retry_policy"}
        cls.__init__(task, **{name: value for name, value in kwargs.items() if name in common})
        if task._baram_mapped_group:
            raise UnsupportedError(f"{task.task_id} cannot be mapped inside a mapped group, in Airflow either")
        if task.sla is not None:
            rules.reject(AirflowException(f"SLAs are unsupported with mapped tasks: set sla=None for {task.task_id!r}"))

        task._baram_implied = {name: copy.copy(getattr(task, name)) for name in _SHARED - kwargs.keys()}
        placing = {"task_id", "dag", "task_group", "params"}
        task.partial_kwargs |= {name: value for name, value in kwargs.items() if name not in _SHARED | placing}
        task._baram_expansion = expansion
        task._baram_strict = strict
        for name in ("template_fields", "template_ext", "template_fields_renderers", "ui_color", "ui_fgcolor"):
            setattr(task, name, getattr(operator_class, name))
        task.inherits_from_empty_operator = operator_class.inherits_from_empty_operator is True
        templates = [value for name, value in kwargs.items() if name in task.template_fields]
        task.set_upstream(list(producers([templates, expansion.arguments])))
        return task

    def __repr__(self) -> str:
        return f"<Mapped({self.task_type}): {self.task_id}>"

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    def task_type(self) -> str:
        return self.operator_class.__name__

    @property
    def operator_name(self) -> str:
        return getattr(self.operator_class, "custom_operator_name", self.task_type)

    @property
    def expand_input(self) -> Any:
        mapped = self._baram_expansion.arguments
        return types.SimpleNamespace(value=mapped.get(None, mapped))

    def iter_mapped_dependencies(self) -> Iterator[BaseOperator]:
        return producers(self._baram_expansion.arguments)

    def prepare_for_execution(self) -> BaseOperator:
        return self

    def render_template_fields(self, context: Any, jinja_env: jinja2.Environment | None = None) -> None:
        """Puts the instance's own operator in the context, and renders that."""
        task = context["task"] = context["ti"].task = self.unmap((context, None))
        task.render_template_fields(context, jinja_env)

    def unmap(self, resolve: Any) -> BaseOperator:
        """Takes one instance's arguments, or the pair of its context and a database session, which is not used."""
        if isinstance(resolve, Mapping):
            chosen, fetched = dict(resolve["op_kwargs"] if self.maps_op_kwargs else resolve), set[str]()
        else:
            chosen, fetched = self._baram_expansion.pick(resolve[0])
        task = self.operator_class(**self._baram_arguments(chosen))
        for name in ("task_id", "task_display_name", "upstream_task_ids", "downstream_task_ids", "start_date"):
            setattr(task, name, getattr(self, name))
        for name in ("end_date", "is_setup", "is_teardown", "on_failure_fail_dagrun"):
            setattr(task, name, getattr(self, name))
        task._dag, task.task_group = self._dag, self.task_group
        # What came from an XCom is data, and is not rendered.
        vars(task)["_final_ids"] = {id(chosen[name]): chosen[name] for name in fetched}
        return task

    def _baram_arguments(self, chosen: dict[str, Any]) -> dict[str, Any]:
        implied = self._baram_implied
        kwargs = {
            name: value
            for name, value in self.partial_kwargs.items()
            if not (name in implied and (value is implied[name] or value == implied[name]))
        }
        params = ParamsDict(self.params)
        if self.maps_op_kwargs:
            fixed = kwargs.get("op_kwargs", {})
            prevent_duplicates(fixed, chosen if self._baram_strict else (), fail_reason="mapping already partial")
            kwargs["op_kwargs"] = {**fixed, **chosen}
        else:
            fixed = kwargs.keys() | (_SHARED - _MAPPABLE)
            reason = "unmappable or already specified"
            prevent_duplicates(fixed, chosen if self._baram_strict else (), fail_reason=reason)
            kwargs.update(chosen)
            params.update(chosen.get("params") or {})
        label = self.task_id.removeprefix(self.task_group.child_id("")) if self.task_group else self.task_id
        place = {"task_id": label, "dag": self._dag, "task_group": self.task_group}
        return {**kwargs, **place, "params": params, "_airflow_from_mapped": True}


def _in_partial_kwargs(name: str) -> property:
    return property(
        lambda self: self.partial_kwargs[name], lambda self, value: self.partial_kwargs.update({name: value})
    )


for _name in _SHARED:
    setattr(MappedOperator, _name, _in_partial_kwargs(_name))

AbstractOperator = Operator = BaseOperator


class BaseOperatorLink:
    """Providers subclass it for the buttons of Airflow's UI, which Baram does not show."""

    operators: Sequence[Any] = ()

    @property
    def xcom_key(self) -> str:
        return f"_link_{type(self).__name__}"
