"""Proves from its source that a DAG file reads nothing outside itself as it loads, and changes no task once made.

The proof is a list of what such a file may name. With these alone, there is no way to the clock, a variable, the
environment, a file or the network. Most files that do none of that still fail it, which only costs them some speed.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator

_STANDARD = "airflow.providers.standard.operators"
_MODULES = {"datetime", "pendulum"}
_IMPORTS = {
    "__future__": {"annotations"},
    "datetime": {"datetime", "timedelta", "timezone", "UTC"},
    "pendulum": {"datetime", "duration"},
    "textwrap": {"dedent"},
    "airflow": {"DAG"},
    "airflow.sdk": {
        *("DAG", "dag", "task", "task_group", "TaskGroup", "Label", "Asset", "Param", "TriggerRule"),
        *("chain", "chain_linear", "cross_downstream"),
    },
    f"{_STANDARD}.bash": {"BashOperator"},
    f"{_STANDARD}.empty": {"EmptyOperator"},
    f"{_STANDARD}.python": {"PythonOperator", "BranchPythonOperator", "ShortCircuitOperator"},
}
_BUILTINS = {
    *("__doc__", "__name__", "bool", "dict", "enumerate", "float", "int", "len", "list", "max", "min", "range"),
    *("reversed", "sorted", "str", "sum", "tuple", "zip"),
}
_ATTRIBUTES = {
    *("datetime", "timedelta", "duration", "timezone", "utc", "UTC"),
    *("append", "extend", "items", "keys", "values", "join", "lower", "upper", "split"),
    *("set_upstream", "set_downstream", "as_setup", "as_teardown", "expand", "partial", "override", "output"),
    *("bash", "branch", "short_circuit"),
    *("ALL_DONE", "ALL_FAILED", "ALL_SUCCESS", "ALWAYS", "NONE_FAILED", "NONE_FAILED_MIN_ONE_SUCCESS"),
    *("ONE_FAILED", "ONE_SUCCESS"),
}
# A class could stand in for an operator's argument, and a pattern reads attributes without naming them as such.
_STATEMENTS = (ast.ClassDef, ast.Match)


def first_impurity(source: bytes) -> str | None:
    """Returns the first thing in a file that the proof does not cover, with its line."""
    tree = ast.parse(source)
    found = ((node, _impurity(node)) for node in _run_at_load(tree, task_is_airflows=not _rebinds_task(tree)))
    return next((f"line {getattr(node, 'lineno', 0)} {what}" for node, what in found if what), None)


def _impurity(node: ast.AST) -> str | None:
    if isinstance(node, ast.Import):
        return next((f"imports {name.name}" for name in node.names if name.name not in _MODULES), None)
    if isinstance(node, ast.ImportFrom):
        allowed = _IMPORTS.get("." * node.level + (node.module or ""), set())
        return next((f"imports {name.name}" for name in node.names if name.name not in allowed), None)
    if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return f"sets .{node.attr}"
    if isinstance(node, ast.Attribute) and node.attr not in _ATTRIBUTES:
        return f"uses .{node.attr}"
    if isinstance(node, ast.Name) and node.id not in _BUILTINS:
        return f"uses {node.id}" if node.id.startswith("__") or hasattr(builtins, node.id) else None
    if isinstance(node, ast.Constant) and node.value == "local":
        return "may ask for the machine's time zone"
    if isinstance(node, _STATEMENTS):
        return "has a class or a match statement"
    return None


def _run_at_load(tree: ast.AST, *, task_is_airflows: bool) -> Iterator[ast.AST]:
    """Walks the tree in order, without the bodies of @task functions, which only their own tasks run."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.FunctionDef) and task_is_airflows and _is_task(node):
            children = [child for child in children if not isinstance(child, ast.stmt)]
        pending += reversed(children)


def _is_task(function: ast.FunctionDef) -> bool:
    decorator = function.decorator_list[-1] if function.decorator_list else None
    if isinstance(decorator, ast.Call):
        decorator = decorator.func
    if isinstance(decorator, ast.Attribute):
        decorator = decorator.value
    return isinstance(decorator, ast.Name) and decorator.id == "task"


def _rebinds_task(tree: ast.AST) -> bool:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == "task" and not isinstance(node.ctx, ast.Load):
            return True
        if isinstance(node, ast.alias) and node.asname == "task":
            return True
        if isinstance(node, ast.arg) and node.arg == "task":
            return True
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ExceptHandler) and node.name == "task":
            return True
    return False
