"""The DAG object."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

import jinja2

from . import arguments, graph, importer, rules, server, timezone, validation
from .configuration import conf
from .exceptions import (
    ONLY_IN_AIRFLOW_3,
    AirflowException,
    DuplicateTaskIdFound,
    ParamValidationError,
    TaskNotFound,
    UnsupportedError,
)
from .groups import TaskGroup
from .helpers import as_list, validate_key
from .history import DagHistory
from .log import LoggingMixin
from .params import DagParam, ParamsDict
from .scheduling import Scheduled
from .states import NOTSET
from .templating import make_environment
from .unsupported import database_method

if TYPE_CHECKING:
    from .baseoperator import BaseOperator

# The DAGs made by `with DAG` or @dag, which need no name in their module to be found.
registered: list[DAG] = []

_OF_AIRFLOW_3 = {"fail_fast", "deadline", "allowed_run_types", "disable_bundle_versioning"}
_TYPES = {
    bool: "catchup is_paused_upon_creation render_template_as_native_obj auto_register fail_stop",
    int: "max_active_tasks max_active_runs max_consecutive_failed_dag_runs",
    str: "description doc_md dag_display_name",
    dt.timedelta: "dagrun_timeout",
}
_LONGEST_TAG = 100
_DEFAULT_LIMIT = 16


def _limit(name: str) -> Any:
    def read(self: DAG) -> int:
        limit: int | None = self._baram_limits[name]
        return _DEFAULT_LIMIT if limit is None else limit

    return property(read, lambda self, value: self._baram_limits.update({name: value}))


def _refused(name: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(self: DAG, *_: Any, **__: Any) -> NoReturn:
        raise UnsupportedError(f"DAG.{name} is not supported: {remedy}")

    return refuse


def _importing_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame


class DAG(Scheduled, DagHistory, LoggingMixin):
    parent_dag = None
    is_subdag = partial = False

    def __init__(
        self,
        dag_id: str,
        description: str | None = None,
        schedule: Any = NOTSET,
        schedule_interval: Any = NOTSET,
        timetable: Any = None,
        start_date: dt.datetime | None = None,
        end_date: dt.datetime | None = None,
        full_filepath: str | None = None,
        template_searchpath: str | Iterable[str] | None = None,
        template_undefined: type[jinja2.Undefined] = jinja2.StrictUndefined,
        user_defined_macros: dict[str, Any] | None = None,
        user_defined_filters: dict[str, Any] | None = None,
        default_args: Mapping[str, Any] | None = None,
        concurrency: int | None = None,
        max_active_tasks: int | None = None,
        max_active_runs: int | None = None,
        max_consecutive_failed_dag_runs: int = 0,
        dagrun_timeout: dt.timedelta | None = None,
        sla_miss_callback: Any = None,
        default_view: str = "grid",
        orientation: str = "LR",
        catchup: bool | None = None,
        on_success_callback: Any = None,
        on_failure_callback: Any = None,
        doc_md: str | None = None,
        params: Mapping[str, Any] | None = None,
        access_control: dict[str, Any] | None = None,
        is_paused_upon_creation: bool | None = None,
        jinja_environment_kwargs: dict[str, Any] | None = None,
        render_template_as_native_obj: bool = False,
        tags: Iterable[str] | None = None,
        owner_links: dict[str, str] | None = None,
        auto_register: bool = True,
        fail_stop: bool = False,
        dag_display_name: str | None = None,
        **others: Any,
    ) -> None:
        arguments.check_settings()
        validate_key(dag_id)
        if unknown := others.keys() - _OF_AIRFLOW_3:
            raise TypeError(f"DAG {dag_id!r} got arguments that it does not know: {', '.join(sorted(unknown))}")
        if refused := sorted(others.keys() - {"fail_fast"}):  # That is another name for fail_stop.
            rules.reject(UnsupportedError(f"{', '.join(refused)} is not supported: {ONLY_IN_AIRFLOW_3}"))
        self.dag_id = dag_id
        self.description = description
        self.default_args = arguments.own_copy(default_args)
        self.params = ParamsDict(params)
        self.params.update(self.default_args.pop("params", None) or {})
        self._baram_set_dates(start_date, end_date)

        # A limit that is None here is left to the server's setting.
        self._baram_limits = {
            "max_active_runs": arguments.MAX_ACTIVE_RUNS if max_active_runs is None else max_active_runs,
            "max_active_tasks": arguments.MAX_ACTIVE_TASKS if max_active_tasks is None else max_active_tasks,
        }
        if concurrency:
            self.max_active_tasks = concurrency
        self.max_consecutive_failed_dag_runs = max_consecutive_failed_dag_runs or arguments.MAX_CONSECUTIVE_FAILED_RUNS
        self.schedule = timetable or (schedule if schedule_interval is NOTSET else schedule_interval)
        self.catchup = catchup

        self.tags = as_list(tags)
        self.doc_md = doc_md
        self.dag_display_name = dag_display_name or dag_id
        self.default_view = "grid" if default_view == "tree" else default_view
        self.orientation = orientation
        self.owner_links = owner_links or {}
        self.dagrun_timeout = dagrun_timeout
        self.fail_stop = fail_stop or others.get("fail_fast", False)
        self.is_paused_upon_creation = (
            arguments.PAUSED_AT_CREATION if is_paused_upon_creation is None else is_paused_upon_creation
        )
        self.on_success_callback = on_success_callback
        self.on_failure_callback = on_failure_callback
        self.has_on_success_callback = on_success_callback is not None
        self.has_on_failure_callback = on_failure_callback is not None
        self.sla_miss_callback = sla_miss_callback
        self.access_control = access_control
        self.template_searchpath = None if template_searchpath is None else as_list(template_searchpath)
        self.template_undefined = template_undefined
        self.user_defined_macros = user_defined_macros
        self.user_defined_filters = user_defined_filters
        self.jinja_environment_kwargs = jinja_environment_kwargs
        self.render_template_as_native_obj = render_template_as_native_obj
        self.auto_register = auto_register

        self.edge_info: dict[str, dict[str, dict[str, Any]]] = {}
        self.task_dict: dict[str, BaseOperator] = {}
        self.task_group_dict: dict[str, TaskGroup] = {}
        self.task_group = TaskGroup(None, dag=self)

        # The module being imported owns the DAG, also when a helper elsewhere builds it.
        self.fileloc: str = _importing_frame().f_code.co_filename
        if rules.enforced():
            self._baram_check_arguments(schedule, schedule_interval, timetable)

    def _baram_set_dates(self, start_date: Any, end_date: Any) -> None:
        """As in Airflow, dates are kept in UTC, and the DAG's zone is that of the first start_date that has one."""
        shared = self.default_args
        if not getattr(start_date, "tzinfo", None) and shared.get("start_date"):
            first = timezone.as_datetime(shared["start_date"])
            start_date = first if isinstance(shared["start_date"], str) else start_date
        else:
            first = timezone.as_datetime(start_date)
        self.timezone = first.tzinfo if first else timezone.default_timezone()
        if isinstance(shared.get("end_date"), str):
            shared["end_date"] = timezone.parse(shared["end_date"], self.timezone)
        for name in shared.keys() & {"start_date", "end_date"}:
            shared[name] = timezone.convert_to_utc(timezone.as_datetime(shared[name]))
        self.start_date = timezone.convert_to_utc(timezone.as_datetime(start_date))
        self.end_date = timezone.convert_to_utc(timezone.as_datetime(end_date))

    def _baram_check_arguments(self, *schedules: Any) -> None:
        given = [schedule for schedule in schedules if schedule is not NOTSET and schedule]
        if given and not (self.start_date or "start_date" in self.default_args):
            raise ValueError(
                f"DAG {self.dag_id!r} is missing the start_date of its schedule: add one, or pass --airflow 3"
            )
        if len(given) > 1:
            raise ValueError(f"DAG {self.dag_id!r} may have at most one of schedule, schedule_interval and timetable")
        rules.check_types(self, _TYPES)
        if any(len(tag) > _LONGEST_TAG for tag in self.tags):
            raise AirflowException(f"a tag of DAG {self.dag_id!r} is longer than {_LONGEST_TAG} characters")
        self.validate_schedule_and_params()

    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    def __lt__(self, other: DAG) -> bool:
        return self.dag_id < other.dag_id

    def __deepcopy__(self, memo: dict[int, Any]) -> DAG:
        twin = memo[id(self)] = type(self).__new__(type(self))
        shared = ("user_defined_macros", "user_defined_filters")
        for name, value in vars(self).items():
            vars(twin)[name] = value if name in shared else copy.deepcopy(value, memo)
        return twin

    def __enter__(self) -> DAG:
        graph.open_dags.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        graph.open_dags.pop()
        if self.auto_register:
            registered.append(self)

    max_active_runs = _limit("max_active_runs")
    max_active_tasks = concurrency = _limit("max_active_tasks")

    @property
    def fail_fast(self) -> bool:
        """Airflow 3's name for fail_stop."""
        return bool(self.fail_stop)

    @fail_fast.setter
    def fail_fast(self, value: bool) -> None:
        self.fail_stop = value

    @property
    def folder(self) -> str:
        return os.path.dirname(self.fileloc)

    @property
    def relative_fileloc(self) -> Path:
        path, root = Path(self.fileloc), conf.get("core", "dags_folder")
        return path.relative_to(root) if path.is_relative_to(root) else path

    @property
    def filepath(self) -> str:
        return str(self.relative_fileloc)

    @property
    def full_filepath(self) -> str:
        return self.fileloc

    @full_filepath.setter
    def full_filepath(self, value: str) -> None:
        self.fileloc = value

    @property
    def safe_dag_id(self) -> str:
        return self.dag_id.replace(".", "__dot__")

    @property
    def owner(self) -> str:
        return ", ".join(sorted({task.owner for task in self.tasks}))

    @property
    def tasks(self) -> list[BaseOperator]:
        return list(self.task_dict.values())

    @property
    def task_ids(self) -> list[str]:
        return list(self.task_dict)

    @property
    def task_count(self) -> int:
        return len(self.task_dict)

    @property
    def subdags(self) -> list[DAG]:
        return []  # SubDagOperator is refused.

    @property
    def roots(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task.upstream_task_ids]

    @property
    def leaves(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task.downstream_task_ids]

    @property
    def teardowns(self) -> list[BaseOperator]:
        return [task for task in self.tasks if task.is_teardown]

    @property
    def tasks_upstream_of_teardowns(self) -> list[BaseOperator]:
        return [task for teardown in self.teardowns for task in teardown.upstream_list if not task.is_teardown]

    @property
    def task(self) -> Any:
        """@dag.task, which is @task for this DAG."""
        return functools.partial(importer.offered("decorators")["task"], dag=self)

    def has_task(self, task_id: str) -> bool:
        return task_id in self.task_dict

    def has_task_group(self, task_group_id: str) -> bool:
        return task_group_id in self.task_group_dict

    def get_task(self, task_id: str, include_subdags: bool = False) -> BaseOperator:
        if task_id not in self.task_dict:
            raise TaskNotFound(f"DAG {self.dag_id!r} has no task {task_id!r}")
        return self.task_dict[task_id]

    def add_task(self, task: BaseOperator) -> None:
        if self.task_dict.get(task.task_id) is task:
            return
        if task.task_id in self.task_dict or task.task_id in self.task_group_dict:
            raise DuplicateTaskIdFound(f"DAG {self.dag_id!r} already has a task or group with the id {task.task_id!r}")
        if rules.enforced():
            validation.check_fail_stop(self, task)
        self.task_dict[task.task_id] = task
        task.dag = self
        task.task_group = task.task_group or self.task_group
        task.task_group.children[task.task_id] = task
        task.start_date = _bound(max, task.start_date, self.start_date)
        task.end_date = _bound(min, task.end_date, self.end_date)

    def add_tasks(self, tasks: Iterable[BaseOperator]) -> None:
        for task in tasks:
            self.add_task(task)

    def set_dependency(self, upstream_task_id: str, downstream_task_id: str) -> None:
        self.get_task(upstream_task_id).set_downstream(self.get_task(downstream_task_id))

    def get_edge_info(self, upstream_task_id: str, downstream_task_id: str) -> dict[str, Any]:
        return self.edge_info.get(upstream_task_id, {}).get(downstream_task_id, {})

    def set_edge_info(self, upstream_task_id: str, downstream_task_id: str, info: dict[str, Any]) -> None:
        self.edge_info.setdefault(upstream_task_id, {})[downstream_task_id] = info

    def topological_sort(self, include_subdag_tasks: bool = False) -> tuple[BaseOperator, ...]:
        def flatten(group: TaskGroup) -> Iterator[BaseOperator]:
            for child in group.topological_sort():
                yield from flatten(child) if isinstance(child, TaskGroup) else [child]

        return tuple(flatten(self.task_group))

    def get_tree_view(self) -> str:
        def lines(tasks: list[BaseOperator], depth: int) -> Iterator[str]:
            for task in sorted(tasks, key=lambda task: task.task_id):
                yield f"{'    ' * depth}{task}\n"
                yield from lines(task.downstream_list, depth + 1)

        return "".join(lines(self.roots, 0))

    def tree_view(self) -> None:
        print(self.get_tree_view(), end="")

    def param(self, name: str, default: Any = NOTSET) -> DagParam:
        return DagParam(self, name, default)

    def validate(self) -> None:
        self._baram_validate_schedule()
        self.validate_schedule_and_params()
        self.validate_setup_teardown()
        validation.check_mapped_groups(self)
        validation.refuse_own_deps(self)

    def validate_setup_teardown(self) -> None:
        validation.check_setups_and_teardowns(self)

    def validate_schedule_and_params(self) -> None:
        if self.schedule is None:
            return
        try:
            ParamsDict(self.params).validate()
        except ParamValidationError as error:
            message = f"DAG {self.dag_id!r} has a schedule, so each param needs a valid default. {error}"
            raise AirflowException(message) from None

    def resolve_template_files(self) -> None:
        for task in self.tasks:
            task.resolve_template_files()

    def _template_folders(self) -> list[str]:
        folders = [self.folder]
        root = conf.get("core", "dags_folder")
        for folder in map(os.fspath, as_list(self.template_searchpath)):
            folders += [os.path.join(self.folder, folder), os.path.join(root, folder)]
            # A path into an Airflow's home, such as /opt/airflow/dags/sql, means the same place in the upload.
            if inside := re.search(r"/(dags|include|plugins)(/.*|$)", folder):
                folders += [root + inside[2]] if inside[1] == "dags" else []
                folders += [os.environ.get("BARAM_FILES", root) + inside[0]]
        return [*dict.fromkeys([*folders, root])]

    def get_template_env(self, *, force_sandboxed: bool = False) -> jinja2.Environment:
        environment = make_environment(
            native=self.render_template_as_native_obj and not force_sandboxed,
            **{
                "loader": jinja2.FileSystemLoader(self._template_folders(), encoding="utf-8-sig"),
                "undefined": self.template_undefined,
                **(self.jinja_environment_kwargs or {}),
            },
        )
        environment.globals.update(self.user_defined_macros or {})
        environment.filters.update(self.user_defined_filters or {})
        return environment

    def test(
        self,
        execution_date: dt.datetime | None = None,
        run_conf: dict[str, Any] | None = None,
        conn_file_path: str | None = None,
        variable_file_path: str | None = None,
        use_executor: bool = False,
        mark_success_pattern: Any = None,
        session: Any = None,
    ) -> Any:
        """Runs the DAG once in this process, and returns the DagRun."""
        if server.channel is not None:
            raise UnsupportedError('DAG.test is not supported on a server: put it under `if __name__ == "__main__":`')
        if use_executor:
            raise UnsupportedError("DAG.test with use_executor is not supported: run `baram dags test` on the file")
        # What runs tasks is built on this class, so it is found by name, as a DAG file would find it.
        test = importer.offered("local.methods")["test"]
        return test(self, execution_date, run_conf, conn_file_path, variable_file_path, mark_success_pattern)

    cli = _refused("cli", "use the baram command")
    run = _refused("run", "use `baram dags backfill`, or dag.test() in a test")
    partial_subset = _refused("partial_subset", "build the smaller DAG by itself")
    sub_dag = _refused("sub_dag", "build the smaller DAG by itself")
    pickle = _refused("pickle", "nothing is pickled")
    pickle_info = _refused("pickle_info", "nothing is pickled")


for _name in """
    bulk_sync_to_db bulk_write_to_db clear_dags deactivate_stale_dags deactivate_unknown_dags execute_callback
    fetch_callback handle_callback sync_to_db""".split():
    setattr(DAG, _name, database_method(_name))


def _bound(tighter: Callable[..., Any], of_task: Any, of_dag: Any) -> Any:
    if not (of_task and of_dag):
        return of_task or of_dag
    return tighter(timezone.as_datetime(of_task), timezone.as_datetime(of_dag))


def dag(dag_id: Any = "", *dag_args: Any, **dag_kwargs: Any) -> Any:
    """Turns a function into one that builds a DAG. The function's arguments become the DAG's params.

    It takes the arguments of DAG.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., DAG]:
        @functools.wraps(function)
        def build(*args: Any, **kwargs: Any) -> DAG:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            with DAG(name or function.__name__, *dag_args, **dag_kwargs) as built:
                built.doc_md = built.doc_md or function.__doc__
                # As in Airflow, *args and **kwargs too become params, called args and kwargs.
                function(**{key: built.param(key, value) for key, value in bound.arguments.items()})
            return built

        return build

    if not callable(dag_id):
        name = dag_id
        return decorate
    rules.reject(TypeError("Airflow 2 needs brackets after @dag: write @dag()"))
    name = ""
    return decorate(dag_id)
