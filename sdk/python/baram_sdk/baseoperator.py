"""The class of every task, and its mapped form."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import jinja2

from . import graph
from .exceptions import AirflowException, TaskDeferralError, TaskDeferred, UnsupportedError
from .helpers import as_list, validate_key
from .params import ParamsDict
from .states import NOTSET, XCOM_RETURN_KEY, TriggerRule
from .templating import Templater
from .timezone import as_timedelta
from .xcomarg import Expansion, PlainXComArg, producers

if TYPE_CHECKING:
    from .dag import DAG
    from .groups import TaskGroup

    Context = dict[str, Any]
else:
    Context = dict  # DAG files also pass it to isinstance.

DEFAULT_QUEUE = "default"
ID_LEN = 250

# Arguments that Airflow acts on and Baram does not. An upload warns of one, or refuses it if it can change a result.
IGNORED = ("sla", "resources", "retry_policy", "wait_for_past_depends_before_skipping")
# Arguments that change nothing about how a task runs here.
_INERT = (
    *("doc_json", "doc_yaml", "doc_rst", "logger_name", "allow_nested_operators", "provide_context"),
    "ignore_first_depends_on_past",
)


@functools.cache
def _named_parameters(function: Callable[..., Any]) -> frozenset[str]:
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return frozenset(p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL))


def _with_default_args(init: Callable[..., None]) -> Callable[..., None]:
    """Wraps an __init__, so that each argument that it names and is not given comes from default_args."""

    @functools.wraps(init)
    def wrapper(self: BaseOperator, *args: Any, **kwargs: Any) -> None:
        outermost = "_default_args" not in vars(self)
        if outermost:
            dag, group = graph.placement(kwargs.get("dag"), kwargs.get("task_group"))
            self._default_args = {**(dag.default_args if dag else {}), **(group.default_args if group else {})}
        names = _named_parameters(init)
        given = kwargs.get("default_args") if "default_args" in names else kwargs.pop("default_args", None)
        self._default_args.update(given or {})
        for name in names & self._default_args.keys():
            kwargs.setdefault(name, self._default_args[name])
        init(self, *args, **kwargs)
        if outermost and self.get_dag():
            self.set_xcomargs_dependencies()

    wrapper.takes_default_args = True  # type: ignore[attr-defined]
    return wrapper


class BaseOperator(Templater, graph.DependencyMixin):
    """What Airflow's class does not have is named _baram_..., since subclasses take every other name for themselves."""

    template_fields_renderers: dict[str, str] = {}
    operator_extra_links: Sequence[Any] = ()
    shallow_copy_attrs: Sequence[str] = ()
    ui_color = "#fff"
    ui_fgcolor = "#000"
    start_from_trigger = False
    start_trigger_args: Any = None
    _baram_expansion: Expansion | None = None

    sla = resources = retry_policy = None

    _dag: DAG | None = None
    _default_args: dict[str, Any]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if not hasattr(cls.__init__, "takes_default_args"):
            cls.__init__ = _with_default_args(cls.__init__)  # type: ignore[method-assign]
        if isinstance(cls.template_fields, str):  # ("sql") for ("sql",), which Airflow forgives.
            cls.template_fields = (cls.template_fields,)

    @_with_default_args
    def __init__(
        self,
        task_id: str,
        *,
        dag: DAG | None = None,
        task_group: TaskGroup | None = None,
        owner: str = "airflow",
        task_display_name: str | None = None,
        doc: str | None = None,
        doc_md: str | None = None,
        params: Mapping[str, Any] | None = None,
        trigger_rule: str = TriggerRule.ALL_SUCCESS,
        start_date: dt.datetime | None = None,
        end_date: dt.datetime | None = None,
        depends_on_past: bool = False,
        wait_for_downstream: bool = False,
        retries: int | None = 0,
        retry_delay: dt.timedelta | float = dt.timedelta(minutes=5),
        retry_exponential_backoff: bool = False,
        max_retry_delay: dt.timedelta | float | None = None,
        execution_timeout: dt.timedelta | None = None,
        run_as_user: str | None = None,
        pool: str | None = None,
        pool_slots: int = 1,
        priority_weight: int = 1,
        weight_rule: str = "downstream",
        queue: str = DEFAULT_QUEUE,
        executor: str | None = None,
        executor_config: Mapping[str, Any] | None = None,
        max_active_tis_per_dag: int | None = None,
        max_active_tis_per_dagrun: int | None = None,
        task_concurrency: int | None = None,
        map_index_template: str | None = None,
        do_xcom_push: bool = True,
        multiple_outputs: bool = False,
        inlets: Any = None,
        outlets: Any = None,
        email: str | Iterable[str] | None = None,
        email_on_failure: bool = True,
        email_on_retry: bool = True,
        on_execute_callback: Any = None,
        on_success_callback: Any = None,
        on_failure_callback: Any = None,
        on_retry_callback: Any = None,
        on_skipped_callback: Any = None,
        pre_execute: Callable[..., Any] | None = None,
        post_execute: Callable[..., Any] | None = None,
        **others: Any,
    ) -> None:
        if unknown := others and sorted(others.keys() - {*IGNORED, *_INERT}):
            raise AirflowException(f"{type(self).__name__} {task_id!r} takes no argument named {', '.join(unknown)}")
        super().__init__()
        given = {**self._default_args, **others}
        has_past = depends_on_past or wait_for_downstream
        if not has_past:
            given.pop("wait_for_past_depends_before_skipping", None)
        self._baram_ignored = [name for name in IGNORED if given.get(name)]
        for name in self._baram_ignored:
            setattr(self, name, given[name])
        if has_past and given.get("ignore_first_depends_on_past") is False:
            self._baram_ignored.append("ignore_first_depends_on_past=False")
        dag, self.task_group = graph.placement(dag, task_group)
        validate_key(task_id)
        self.task_id = self.task_group.child_id(task_id) if self.task_group else task_id
        self.owner = owner
        self.task_display_name = task_display_name or self.task_id
        self.doc = doc
        self.doc_md = doc_md
        self.params = ParamsDict(dag.params if dag else None)
        self.params.update(self._default_args.get("params") or {})
        self.params.update(params or {})
        self.trigger_rule = TriggerRule(trigger_rule)
        self.start_date = start_date
        self.end_date = end_date
        self.depends_on_past = depends_on_past or wait_for_downstream
        self.wait_for_downstream = wait_for_downstream
        self.wait_for_past_depends_before_skipping = bool(given.get("wait_for_past_depends_before_skipping"))
        self.ignore_first_depends_on_past = given.get("ignore_first_depends_on_past", True)
        self.retries = int(retries or 0)
        self.retry_delay = as_timedelta(retry_delay)
        self.retry_exponential_backoff = retry_exponential_backoff
        self.max_retry_delay = as_timedelta(max_retry_delay) if max_retry_delay else None
        self.execution_timeout = execution_timeout
        self.run_as_user = run_as_user
        self.pool = pool or "default_pool"
        self.pool_slots = pool_slots
        self.priority_weight = priority_weight
        self.weight_rule = weight_rule
        self.queue = queue
        self.executor = executor
        self.executor_config = executor_config or {}
        self.max_active_tis_per_dag = max_active_tis_per_dag or task_concurrency
        self.max_active_tis_per_dagrun = max_active_tis_per_dagrun
        self.map_index_template = map_index_template
        self.do_xcom_push = do_xcom_push
        self.multiple_outputs = multiple_outputs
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
        self.is_setup = self.is_teardown = self.on_failure_fail_dagrun = False
        self.upstream_task_ids: set[str] = set()
        self.downstream_task_ids: set[str] = set()
        if dag:
            dag.add_task(self)
        if graph.open_scopes:
            graph.open_scopes[-1].tasks.append(self)

    def __repr__(self) -> str:
        return f"<Task({self.task_type}): {getattr(self, 'task_id', '')}>"

    def __enter__(self) -> graph.SetupScope:
        return graph.SetupScope([self]).__enter__()

    def __exit__(self, *details: object) -> None:
        graph.open_scopes[-1].__exit__(*details)

    def execute(self, context: Context) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no execute method")

    def pre_execute(self, context: Context) -> None:
        if self._pre_execute_hook:
            self._pre_execute_hook(context)

    def post_execute(self, context: Context, result: Any = None) -> None:
        if self._post_execute_hook:
            self._post_execute_hook(context, result)

    def on_kill(self) -> None:
        """Runs when the task is told to stop. Its process group is killed afterwards in any case."""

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

    def get_dag(self) -> DAG | None:
        return self._dag

    def has_dag(self) -> bool:
        return self._dag is not None

    @property
    def dag(self) -> DAG:
        if self._dag is None:
            raise AirflowException(f"the task {self.task_id!r} is in no DAG")
        return self._dag

    @dag.setter
    def dag(self, dag: DAG) -> None:
        if self._dag not in (None, dag):
            raise AirflowException(f"the task {self.task_id!r} is in {self._dag} and cannot also be in {dag}")
        self._dag = dag
        dag.add_task(self)

    @property
    def dag_id(self) -> str:
        return self._dag.dag_id if self._dag else f"adhoc_{self.owner}"

    @property
    def node_id(self) -> str:
        return self.task_id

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
    def _baram_mapped_group(self) -> TaskGroup | None:
        return self.task_group and self.task_group._baram_mapped_group

    @property
    def roots(self) -> Sequence[BaseOperator]:
        return [self]

    leaves = roots

    def get_direct_relative_ids(self, upstream: bool = False) -> set[str]:
        return self.upstream_task_ids if upstream else self.downstream_task_ids

    def get_direct_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        return [self.dag.task_dict[task_id] for task_id in sorted(self.get_direct_relative_ids(upstream))]

    @property
    def upstream_list(self) -> list[BaseOperator]:
        return self.get_direct_relatives(upstream=True)

    @property
    def downstream_list(self) -> list[BaseOperator]:
        return self.get_direct_relatives()

    def get_flat_relative_ids(self, upstream: bool = False) -> set[str]:
        found: set[str] = set()
        pending = list(self.get_direct_relative_ids(upstream))
        while pending:
            if (task_id := pending.pop()) not in found:
                found.add(task_id)
                pending.extend(self.dag.task_dict[task_id].get_direct_relative_ids(upstream))
        return found

    def get_flat_relatives(self, upstream: bool = False) -> list[BaseOperator]:
        return [self.dag.task_dict[task_id] for task_id in sorted(self.get_flat_relative_ids(upstream))]

    def set_xcomargs_dependencies(self) -> None:
        for task in producers(self):
            if task is not self:
                self.set_upstream(task)

    def as_setup(self) -> BaseOperator:
        self.is_setup = True
        return self

    def as_teardown(self, *, setups: Any = None, on_failure_fail_dagrun: Any = NOTSET) -> BaseOperator:
        self.is_teardown = True
        self.trigger_rule = TriggerRule.ALL_DONE_SETUP_SUCCESS
        if on_failure_fail_dagrun is not NOTSET:
            self.on_failure_fail_dagrun = on_failure_fail_dagrun
        for setup in as_list(setups):
            setup.as_setup() >> self
        return self

    def get_template_env(self, dag: Any = None) -> jinja2.Environment:
        return super().get_template_env(dag or self._dag)

    @staticmethod
    def xcom_push(context: Context, key: str, value: Any) -> None:
        context["ti"].xcom_push(key=key, value=value)

    @staticmethod
    def xcom_pull(
        context: Context, task_ids: Any = None, dag_id: str | None = None, key: str = XCOM_RETURN_KEY, **kwargs: Any
    ) -> Any:
        return context["ti"].xcom_pull(task_ids=task_ids, dag_id=dag_id, key=key, **kwargs)

    @classmethod
    def partial(cls, **kwargs: Any) -> OperatorPartial:
        return OperatorPartial(cls, kwargs)


class OperatorPartial:
    def __init__(self, operator_class: type[BaseOperator], kwargs: dict[str, Any]) -> None:
        self.operator_class = operator_class
        self.kwargs = kwargs

    def expand(self, **mapped: Any) -> MappedOperator:
        if both := sorted(mapped.keys() & self.kwargs.keys()):
            raise TypeError(f"{', '.join(both)} is given to both partial() and expand()")
        return self._map(Expansion(mapped))

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> MappedOperator:
        return self._map(Expansion({None: kwargs}))

    def _map(self, expansion: Expansion) -> MappedOperator:
        return MappedOperator.of(self.operator_class, self.kwargs, expansion)


class MappedOperator(BaseOperator):
    """Holds a mapped task's place in the graph. Each instance builds the real operator when it runs."""

    operator_class: type[BaseOperator]
    partial_kwargs: dict[str, Any]
    _baram_expansion: Expansion
    # A @task expands over its function's arguments, which are not the operator's.
    maps_op_kwargs = False

    @classmethod
    def of(cls, operator_class: type[BaseOperator], kwargs: dict[str, Any], expansion: Expansion) -> MappedOperator:
        common = {*_named_parameters(BaseOperator.__init__), *IGNORED, "default_args"}
        task = cls(**{name: value for name, value in kwargs.items() if name in common})
        if task._baram_mapped_group:
            raise UnsupportedError(f"{task.task_id} cannot be mapped inside a mapped group, in Airflow either")
        task.operator_class = operator_class
        task.partial_kwargs = {name: value for name, value in kwargs.items() if name not in ("dag", "task_group")}
        task._baram_expansion = expansion
        task.set_upstream(list(producers([task.partial_kwargs, expansion.arguments])))
        return task

    @property
    def task_type(self) -> str:
        return getattr(self, "operator_class", MappedOperator).__name__

    def unmap(self, context: Context) -> BaseOperator:
        chosen, fetched = self._baram_expansion.pick(context)
        kwargs = {**self.partial_kwargs, "default_args": self._default_args}
        if self.maps_op_kwargs:
            kwargs["op_kwargs"] = {**kwargs.get("op_kwargs", {}), **chosen}
        else:
            kwargs.update(chosen)
        task = self.operator_class(**kwargs)
        task._dag = self._dag
        for name in ("task_id", "task_group", "upstream_task_ids", "downstream_task_ids", "is_setup", "is_teardown"):
            setattr(task, name, getattr(self, name))
        own, task.params = task.params, copy.deepcopy(self.params)
        task.params.update(own)
        # What came from an XCom is data, and is not rendered.
        vars(task)["_final_ids"] = {id(chosen[name]): chosen[name] for name in fetched}
        return task


class BaseOperatorLink:
    """Providers subclass it for the buttons of Airflow's UI, which Baram does not show."""

    operators: Sequence[Any] = ()

    @property
    def xcom_key(self) -> str:
        return f"_link_{type(self).__name__}"
