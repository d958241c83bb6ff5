"""Has a trigger's text escaped in the commands and SQL of Airflow's operators. codefields knows which fields those are.

Three things of Airflow's are wrapped: the rendering of an operator's fields, the rendering of one text, and each
operator's execute and poke. They act as Airflow's own until a task begins.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import jinja2.nativetypes
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.sensors.bash import BashSensor
from airflow.sdk import BaseOperator, Connection
from airflow.sdk.definitions._internal import templater

from .. import codefields, exceptions, shellguard
from .exceptions import AirflowFailException, AirflowNotFoundException

_render_fields = BaseOperator._do_render_template_fields
_render = BaseOperator.render_template

# The operators whose fields have been rendered. What a second rendering finds in them is no longer the author's text.
_rendered: list[Any] = []


def begin() -> None:
    shellguard.is_hosted_task = True
    codefields.connection_type_of = _connection_type


def install() -> None:
    templater.FILTERS.update(quote=shellguard.quote, safe=shellguard.safe)
    BashOperator._baram_shell_fields = BashSensor._baram_shell_fields = ("bash_command",)
    BaseOperator._baram_shell_fields = ()
    BaseOperator._do_render_template_fields = _do_render_template_fields
    BaseOperator.render_template = _render_template
    BaseOperator.__init_subclass__ = classmethod(_init_subclass)
    for kind in set(_subclasses(BaseOperator)):
        _guard(kind)


def _subclasses(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)


def _init_subclass(kind: Any, /, **kwargs: Any) -> None:
    super(BaseOperator, kind).__init_subclass__(**kwargs)
    _guard(kind)


def _guard(kind: type) -> None:
    """Code can be set after rendering: by a subclass, a hook or a task's function."""
    for name in vars(kind).keys() & {"execute", "poke"}:
        method = vars(kind)[name]
        if isinstance(method, types.FunctionType) and not inspect.iscoroutinefunction(method):
            setattr(kind, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        with _failing_for_good():
            codefields.escape(self, {})
        return method(self, *args, **kwargs)

    return guarded


@contextlib.contextmanager
def _failing_for_good() -> Iterator[None]:
    """The shared code raises the imitation's exception, which the SDK would retry."""
    try:
        yield
    except exceptions.AirflowFailException as error:
        raise AirflowFailException(str(error)) from None


def _do_render_template_fields(
    self: Any, parent: Any, template_fields: Iterable[str], context: Any, jinja_env: Any, seen_oids: set[int]
) -> None:
    if parent is not self or not shellguard.is_hosted_task:
        _render_fields(self, parent, template_fields, context, jinja_env, seen_oids)
        return
    # An operator that a task has made as it runs may have a trigger's text in its very templates.
    built = context.get("task") is not self or any(other is self for other in _rendered)
    _rendered.append(self)
    code = codefields.attributes(self)
    for field in dict.fromkeys(template_fields):  # One that is listed twice is rendered once, for the same reason.
        is_code = field in code and not callable(getattr(self, field, None))
        environment = shellguard.for_code(jinja_env, built=built) if is_code else jinja_env
        _render_fields(self, self, [field], context, environment, seen_oids)
    with _failing_for_good():
        codefields.escape(self, context)


def _render_template(
    self: Any, content: Any, context: Any, jinja_env: Any = None, seen_oids: set[int] | None = None
) -> Any:
    if not (shellguard.is_hosted_task and isinstance(content, str)) or id(content) in (seen_oids or ()):
        return _render(self, content, context, jinja_env, seen_oids)
    is_file = content.endswith(tuple(self.template_ext))
    if seen_oids is None and not shellguard.is_for_code(jinja_env) and _is_own_code(self, content):
        # The operator renders what it has just built, as @task.bash does.
        jinja_env = shellguard.for_code(jinja_env or self.get_template_env(), built=not is_file)
    if not shellguard.is_for_code(jinja_env):
        return _render(self, content, context, jinja_env, seen_oids)
    source = jinja_env.loader.get_source(jinja_env, content)[0] if is_file else content
    concat = jinja2.nativetypes.native_concat if _renders_natively(self) else "".join
    with _failing_for_good():
        return shellguard.render(source, context, jinja_env, plain=False, concat=concat)


def _is_own_code(operator: Any, text: str) -> bool:
    return any(getattr(operator, name, None) is text for name in codefields.attributes(operator))


def _renders_natively(operator: Any) -> bool:
    own = getattr(operator, "render_template_as_native_obj", None)
    return bool(getattr(operator.get_dag(), "render_template_as_native_obj", False) if own is None else own)


def _connection_type(conn_id: str) -> str:
    """Asks Airflow, which also knows the connections of a secrets backend."""
    try:
        return str(Connection.get(conn_id).conn_type)
    except AirflowNotFoundException:
        return ""
