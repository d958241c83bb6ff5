"""The DAG object."""

from __future__ import annotations

import datetime as dt
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from types import FrameType
from typing import TYPE_CHECKING, Any

import jinja2

from . import graph, timezone
from .configuration import conf
from .exceptions import DuplicateTaskIdFound, TaskNotFound, UnsupportedError
from .groups import TaskGroup
from .helpers import as_list, validate_key
from .history import DagHistory
from .params import DagParam, ParamsDict
from .scheduling import Scheduled
from .states import NOTSET
from .templating import make_environment

if TYPE_CHECKING:
    from .baseoperator import BaseOperator

# The DAGs made by `with DAG` or @dag, which need no name in their module to be found.
registered: list[DAG] = []

_COSMETIC = {"default_view", "orientation", "owner_links", "full_filepath", "disable_bundle_versioning"}
_IGNORED = {"sla_miss_callback", "access_control", "deadline", "allowed_run_types"}


def _importing_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame


class DAG(Scheduled, DagHistory):
    def __init__(
        self,
        dag_id: str,
        description: str | None = None,
        schedule: Any = NOTSET,
        *,
        schedule_interval: Any = NOTSET,
        timetable: Any = None,
        start_date: dt.datetime | None = None,
        end_date: dt.datetime | None = None,
        catchup: bool | None = None,
        default_args: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
        tags: Iterable[str] | None = None,
        doc_md: str | None = None,
        dag_display_name: str | None = None,
        max_active_runs: int | None = None,
        max_active_tasks: int | None = None,
        concurrency: int | None = None,
        max_consecutive_failed_dag_runs: int | None = None,
        dagrun_timeout: dt.timedelta | None = None,
        fail_fast: bool = False,
        fail_stop: bool = False,
        is_paused_upon_creation: bool | None = None,
        on_success_callback: Any = None,
        on_failure_callback: Any = None,
        template_searchpath: str | Iterable[str] | None = None,
        template_undefined: type[jinja2.Undefined] = jinja2.StrictUndefined,
        user_defined_macros: dict[str, Any] | None = None,
        user_defined_filters: dict[str, Any] | None = None,
        jinja_environment_kwargs: dict[str, Any] | None = None,
        render_template_as_native_obj: bool = False,
        auto_register: bool = True,
        **others: Any,
    ) -> None:
        validate_key(dag_id)
        if unknown := others.keys() - _COSMETIC - _IGNORED:
            raise TypeError(f"DAG {dag_id!r} got arguments that it does not know: {', '.join(sorted(unknown))}")
        self._baram_ignored = sorted(name for name in others.keys() & _IGNORED if others[name])
        self.dag_id = dag_id
        self.description = description
        self.schedule = timetable or (schedule_interval if schedule is NOTSET else schedule)
        self.catchup = catchup
        self.default_args = dict(default_args or {})
        self.params = ParamsDict(params)
        self.params.update(self.default_args.pop("params", None) or {})

        first = timezone.as_datetime(start_date or self.default_args.get("start_date"))
        self.timezone = first.tzinfo if first else timezone.default_timezone()
        self.start_date = timezone.as_datetime(start_date)
        self.end_date = timezone.as_datetime(end_date, self.timezone)

        self.tags = as_list(tags)
        self.doc_md = doc_md
        self.dag_display_name = dag_display_name or dag_id
        self.max_active_runs = max_active_runs
        self.max_active_tasks = concurrency if max_active_tasks is None else max_active_tasks
        self.max_consecutive_failed_dag_runs = max_consecutive_failed_dag_runs
        self.dagrun_timeout = dagrun_timeout
        self.fail_fast = fail_fast or fail_stop
        self.is_paused_upon_creation = is_paused_upon_creation
        self.on_success_callback = on_success_callback
        self.on_failure_callback = on_failure_callback
        self.template_searchpath = as_list(template_searchpath)
        self.template_undefined = template_undefined
        self.user_defined_macros = user_defined_macros
        self.user_defined_filters = user_defined_filters
        self.jinja_environment_kwargs = jinja_environment_kwargs
        self.render_template_as_native_obj = render_template_as_native_obj
        self.auto_register = auto_register

        self.task_dict: dict[str, BaseOperator] = {}
        self.task_group_dict: dict[str, TaskGroup] = {}
        self.task_group = TaskGroup(None, dag=self)

        # The module being imported owns the DAG, also when a helper elsewhere builds it.
        module = _importing_frame()
        self.fileloc: str = module.f_code.co_filename
        self.line: int = module.f_lineno

    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    def __enter__(self) -> DAG:
        graph.open_dags.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        graph.open_dags.pop()
        if self.auto_register:
            registered.append(self)

    @property
    def fail_stop(self) -> bool:
        """Airflow 2's name for fail_fast."""
        return self.fail_fast

    @fail_stop.setter
    def fail_stop(self, value: bool) -> None:
        self.fail_fast = value

    @property
    def folder(self) -> str:
        return os.path.dirname(self.fileloc)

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
    def roots(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task.upstream_task_ids]

    @property
    def leaves(self) -> list[BaseOperator]:
        return [task for task in self.tasks if not task.downstream_task_ids]

    def has_task(self, task_id: str) -> bool:
        return task_id in self.task_dict

    def get_task(self, task_id: str) -> BaseOperator:
        if task_id not in self.task_dict:
            raise TaskNotFound(f"DAG {self.dag_id!r} has no task {task_id!r}")
        return self.task_dict[task_id]

    def add_task(self, task: BaseOperator) -> None:
        if self.task_dict.get(task.task_id) is task:
            return
        if task.task_id in self.task_dict or task.task_id in self.task_group_dict:
            raise DuplicateTaskIdFound(f"DAG {self.dag_id!r} already has a task or group with the id {task.task_id!r}")
        self.task_dict[task.task_id] = task
        task.dag = self
        task.task_group = task.task_group or self.task_group
        task.task_group.children[task.task_id] = task
        task.start_date = self._bound(max, task.start_date, self.start_date)
        task.end_date = self._bound(min, task.end_date, self.end_date)

    def _bound(self, tighter: Callable[..., Any], of_task: Any, of_dag: Any) -> Any:
        if not of_task:
            return of_dag
        moment = timezone.as_datetime(of_task, self.timezone)
        return tighter(moment, of_dag) if of_dag else moment

    def add_tasks(self, tasks: Iterable[BaseOperator]) -> None:
        for task in tasks:
            self.add_task(task)

    def set_dependency(self, upstream_task_id: str, downstream_task_id: str) -> None:
        self.get_task(upstream_task_id).set_downstream(self.get_task(downstream_task_id))

    def param(self, name: str, default: Any = NOTSET) -> DagParam:
        return DagParam(self, name, default)

    def _template_folders(self) -> list[str]:
        folders = [self.folder]
        root = conf.get("core", "dags_folder")
        for folder in map(os.fspath, self.template_searchpath):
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

    def test(self, *_: Any, **__: Any) -> None:
        raise UnsupportedError("DAG.test is not supported: run `baram dags test` on the file")


def dag(dag_id: Any = "", **dag_arguments: Any) -> Any:
    """Turns a function into one that builds a DAG. The function's arguments become the DAG's params."""

    def decorate(function: Callable[..., Any]) -> Callable[..., DAG]:
        @functools.wraps(function)
        def build(*args: Any, **kwargs: Any) -> DAG:
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            with DAG(name or function.__name__, **dag_arguments) as built:
                built.doc_md = built.doc_md or function.__doc__
                # As in Airflow, *args and **kwargs too become params, called args and kwargs.
                function(**{key: built.param(key, value) for key, value in bound.arguments.items()})
            return built

        return build

    name = "" if callable(dag_id) else dag_id
    return decorate(dag_id) if callable(dag_id) else decorate
