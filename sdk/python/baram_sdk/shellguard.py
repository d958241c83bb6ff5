"""Keeps a trigger's text from being run as part of a shell command.

Jinja2 cannot tell which output came from a run's conf. So a command is first rendered with every such text that a
shell would interpret replaced by an object that cannot be used. If that works, the command does not depend on the
text. If not, the Go side renders it, which knows the origin of each value and escapes it for its place.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Mapping
from typing import Any, NoReturn

import jinja2

from . import server
from .exceptions import AirflowException, AirflowFailException

_INERT = re.compile(r"[\w.:+/@%,-]*")


class _TextWasUsed(BaseException):
    """Not an Exception, so that neither Jinja2 nor a macro can take it for a missing value."""


class _Withheld:
    def __init__(self, text: str) -> None:
        self.withheld_text = text

    def __getattribute__(self, name: str) -> NoReturn:
        raise _TextWasUsed

    def _refuse(self, *_: object) -> NoReturn:
        raise _TextWasUsed

    __str__ = __repr__ = __format__ = __eq__ = __ne__ = __hash__ = __bool__ = __len__ = __iter__ = _refuse


def _withhold(value: Any) -> Any:
    if isinstance(value, str):
        return value if _INERT.fullmatch(value) else _Withheld(value)
    if isinstance(value, list):
        return [_withhold(item) for item in value]
    if isinstance(value, dict):
        if not all(_INERT.fullmatch(key) for key in value):
            return _Withheld(str(value))
        return {key: _withhold(item) for key, item in value.items()}
    return value


def _guarded(context: Mapping[str, Any]) -> dict[str, Any]:
    run, ti = copy.copy(context["dag_run"]), copy.copy(context["ti"])
    set_by_conf = {key: _withhold(value) for key, value in run.conf.items()}
    params = {**context["params"], **set_by_conf}
    if not all(_INERT.fullmatch(key) for key in run.conf):
        # A key is a trigger's text too. What is left can be read by name, and cannot be listed.
        params, set_by_conf = _Unlisted(params), _Unlisted(set_by_conf)
    run.conf = set_by_conf
    run.run_id = ti.run_id = _withhold(run.run_id)
    ti.dag_run = run
    return {**context, "dag_run": run, "ti": ti, "task_instance": ti, "run_id": run.run_id, "params": params}


class _Unlisted(dict[str, Any]):
    def _refuse(self, *_: object) -> NoReturn:
        raise _TextWasUsed

    __iter__ = __repr__ = __reversed__ = keys = items = copy = popitem = _refuse


def _released(value: Any) -> Any:
    """The filter `safe`, by which a DAG's author takes the risk."""
    return object.__getattribute__(value, "withheld_text") if type(value) is _Withheld else value


def render(source: str, context: Mapping[str, Any], environment: jinja2.Environment) -> str:
    if "dag_run" not in context or not hasattr(context.get("ti"), "assignment"):  # A unit test's own context.
        return str(environment.from_string(source).render(context))
    environment = environment.overlay()
    environment.filters = {**environment.filters, "safe": _released}
    try:
        return str(environment.from_string(source).render(_guarded(context)))
    except _TextWasUsed:
        pass
    except (TypeError, jinja2.UndefinedError):
        # Python refuses some uses of a withheld text before asking it. A true mistake shows again here.
        environment.from_string(source).render(context)
    try:
        return str(server.call("render_shell", value=source))
    except AirflowException as error:
        raise AirflowFailException(
            f"the command holds text from the run's conf or id that cannot be made safe for a shell here ({error}). "
            "Pass the value through env, or mark it with `| safe` if whoever can trigger this DAG may run code"
        ) from None
