"""Tells which templates Go's engine is sure to render as Jinja2 does with Airflow's objects.

The proof is a list of what such a template may use. Every expression must give either plain data or a date. Many
templates that Go would get right are not covered, which only costs their tasks some milliseconds.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

import jinja2
import pendulum
from jinja2 import nodes

_DAYS = {f"{day}ds{form}" for day in ("", "yesterday_", "tomorrow_") for form in ("", "_nodash")}
_PLAIN = {
    *_DAYS,
    *("ts", "ts_nodash", "ts_nodash_with_tz", "run_id", "task_instance_key_str"),
    *("dag.dag_id", "task.task_id", "task.dag_id", "task.owner", "dag_run.dag_id", "dag_run.run_id", "dag_run.conf"),
    *(f"{ti}.{name}" for ti in ("ti", "task_instance") for name in ("dag_id", "task_id", "run_id", "try_number")),
}
# Go has these right only for a cron line or a timedelta.
TICKS = {"prev_ds", "prev_ds_nodash", "next_ds", "next_ds_nodash"}

_DATES = {"logical_date", "execution_date", "data_interval_start", "data_interval_end"}
_DATE_FILTERS = {"ds", "ds_nodash", "ts", "ts_nodash", "ts_nodash_with_tz"}
_DATE_PARTS = {"year", "month", "day", "hour", "minute"}
_DATE_FORMAT = re.compile(r"(?:%[YmdHMS]|[^%])*", re.ASCII)
_DURATION_PARTS = {"weeks", "days", "hours", "minutes", "seconds"}
_PRINTS_DATES_AS_GO = hasattr(pendulum, "Interval")  # Pendulum 2 has a T between the day and the time.

_FILTERS = {
    "default",
    "int",
    "join",
    "length",
    "lower",
    "quote",
    "replace",
    "safe",
    "string",
    "tojson",
    "trim",
    "upper",
}
_LOOKUP = re.compile(
    r"var\.(value|json)\.(?!get$)[^\W_]\w*|conn\.(?!get\.)[^\W_]\w*\.(host|login|password|schema|port)"
)
_XCOM_PULLS = {"ti.xcom_pull", "task_instance.xcom_pull"}
# These are plain if all their parts are.
_COMBINATIONS = (
    *(nodes.Const, nodes.TemplateData, nodes.List, nodes.Keyword, nodes.Getitem, nodes.Slice, nodes.Concat),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Compare, nodes.Operand, nodes.CondExpr),
)

_PARSER = jinja2.Environment()


def _path(node: nodes.Node) -> str:
    """Returns a dotted name such as dag_run.conf, or an empty string for any other expression."""
    if isinstance(node, nodes.Getattr):
        owner = _path(node.node)
        return owner and f"{owner}.{node.attr}"
    return node.name if isinstance(node, nodes.Name) else ""


def _constant(node: nodes.Node) -> object:
    if isinstance(node, nodes.Neg) and isinstance(node.node, nodes.Const) and type(node.node.value) is int:
        return -node.node.value
    return node.value if isinstance(node, nodes.Const) else None


class Prover:
    def __init__(self, *, more: Collection[str], hidden: Collection[str], gives_text: Callable[[str], bool]) -> None:
        """more has further names of plain data, and hidden those that the DAG defines for itself.

        gives_text tells whether a task of the DAG leaves only text as its XComs.
        """
        self._more = more
        self._hidden = hidden
        self._gives_text = gives_text

    def covers(self, source: str) -> bool:
        try:
            template = _PARSER.parse(source)
        except jinja2.TemplateSyntaxError:
            return False
        if any(node.name in self._hidden for node in template.find_all((nodes.Name, nodes.Filter))):  # type: ignore[attr-defined]
            return False
        return all(map(self._is_statement, template.body))

    def _is_statement(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.If):
            return self._is_plain(node.test) and all(map(self._is_statement, [*node.body, *node.elif_, *node.else_]))
        return isinstance(node, nodes.Output) and all(map(self._prints_alike, node.nodes))

    def _prints_alike(self, node: nodes.Node) -> bool:
        return self._is_plain(node) or (_PRINTS_DATES_AS_GO and _is_date(node))

    def _has_plain_parts(self, node: nodes.Node, *, but: tuple[str, ...] = ()) -> bool:
        return all(map(self._is_plain, node.iter_child_nodes(exclude=but)))

    def _is_plain(self, node: nodes.Node) -> bool:
        path = _path(node)
        if path in _PLAIN or path in self._more or _LOOKUP.fullmatch(path):
            return True
        if isinstance(node, nodes.Getattr):
            if _is_date(node.node):
                return node.attr in _DATE_PARTS
            is_method = any(hasattr(kind, node.attr) for kind in (dict, list, str, int, float))
            return self._is_plain(node.node) and not is_method
        if isinstance(node, nodes.Filter):
            if node.name in _DATE_FILTERS:
                return node.node is not None and _is_date(node.node)
            return node.name in _FILTERS and self._has_plain_parts(node)
        if isinstance(node, nodes.Test):
            return node.name in ("defined", "none") and self._has_plain_parts(node)
        if isinstance(node, nodes.Call):
            return not (node.dyn_args or node.dyn_kwargs) and self._is_plain_call(node)
        return isinstance(node, _COMBINATIONS) and self._has_plain_parts(node)

    def _is_plain_call(self, call: nodes.Call) -> bool:
        function, arguments = call.node, call.args
        if _path(function) in _XCOM_PULLS:
            return self._pulls_text(call)
        if call.kwargs or not isinstance(function, nodes.Getattr):
            return False
        if _path(function) == "macros.ds_add" and len(arguments) == 2:
            return _path(arguments[0]) == "ds" and type(_constant(arguments[1])) is int
        if _is_date(function.node):
            if function.attr == "strftime" and len(arguments) == 1:
                pattern = _constant(arguments[0])
                return isinstance(pattern, str) and bool(_DATE_FORMAT.fullmatch(pattern))
            return function.attr == "isoformat" and not arguments
        is_mapping = self._is_plain(function.node) or _path(function.node) in ("var.value", "var.json")
        return is_mapping and function.attr == "get" and self._has_plain_parts(call, but=("node",))

    def _pulls_text(self, call: nodes.Call) -> bool:
        given = {keyword.key: _constant(keyword.value) for keyword in call.kwargs}
        if len(call.args) == 1:
            given["task_ids"] = _constant(call.args[0])
        task_id = given.pop("task_ids", None)
        has_only_key = len(call.args) <= 1 and isinstance(given.pop("key", ""), str) and not given
        return has_only_key and isinstance(task_id, str) and self._gives_text(task_id)


def _is_date(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Add | nodes.Sub):
        return _is_date(node.left) and _is_duration(node.right)
    return _path(node) in _DATES


def _is_duration(node: nodes.Node) -> bool:
    if not (isinstance(node, nodes.Call) and _path(node.node) == "macros.timedelta"):
        return False
    if node.args or node.dyn_args or node.dyn_kwargs:
        return False
    return all(keyword.key in _DURATION_PARTS and type(_constant(keyword.value)) is int for keyword in node.kwargs)
