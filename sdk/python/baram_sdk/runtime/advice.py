"""Warnings about what a file asks of Airflow that Baram does otherwise, or that would fail only once a task runs."""

from __future__ import annotations

import ast
import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import aliases
from ..dag import DAG
from ..states import WeightRule
from ..unsupported import DATABASE, REFUSED
from . import packages, pods, uploads

_QUERIES = {("DagRun", "find"), ("settings", "Session")}


def about_dag(dag: DAG) -> list[str]:
    """Gives one warning for each kind of thing, however many tasks have it."""
    found: dict[str, list[str]] = {}
    for task in dag.tasks:
        ignored = list(task._baram_ignored)
        ignored += [] if task.weight_rule in list(WeightRule) else ["a weight_rule of its own"]
        pod, left_out = pods.translate(task.executor_config)
        ignored += [f"{key} in executor_config" for key in left_out]
        notes = [f"Baram ignores {name}" for name in ignored]
        notes += [f"the Kubernetes executor refuses executor_config: {why}" for why in pod.get("unsupported", ())]
        for note in notes:
            found.setdefault(note, []).append(task.task_id)
    return [
        *(f"Baram ignores {name}" for name in dag._baram_ignored),
        *(
            f"{note}, in task {ids[0]!r}" + (f" and {len(ids) - 1} more" if ids[1:] else "")
            for note, ids in found.items()
        ),
    ]


def about_sources() -> Iterator[dict[str, Any]]:
    """Looks through the uploaded files that have been imported, into functions that have not run yet."""
    for path in dict.fromkeys(uploads.uncached):
        source = Path(path).read_bytes()
        if b"airflow" not in source:
            continue
        try:
            tree = ast.parse(source)
        except SyntaxError:  # Whatever imported it has caught that.
            continue
        for node in _unguarded(tree):
            for message in _about_node(node):
                yield {"file": uploads.relative(path), "line": getattr(node, "lineno", 0), "message": message}


def _unguarded(tree: ast.AST) -> Iterator[ast.AST]:
    """Walks the tree, without the imports that are only for type checkers or are expected to fail."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
            continue
        if isinstance(node, ast.Try) and any(isinstance(line, ast.ImportFrom) for line in node.body):
            continue
        yield node
        pending += reversed(list(ast.iter_child_nodes(node)))


def _about_node(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        if (node.value.id, node.attr) in _QUERIES:
            yield f"{node.value.id}.{node.attr} {DATABASE}"
    if not (isinstance(node, ast.ImportFrom) and node.module and f"{node.module}.".startswith("airflow.")):
        return
    module = aliases.MOVED.get(node.module, node.module)
    if module in aliases.MODULES or module in aliases.PACKAGES:
        for name in (imported.name for imported in node.names):
            if name in REFUSED or name in ("provide_session", "DagBag"):
                yield f"{name} {REFUSED.get(name, DATABASE)}"
            elif name != "*" and not hasattr(importlib.import_module(module), name):
                yield f"Baram does not have {module}.{name}"
    elif not module.startswith("airflow.providers.") or module.startswith("airflow.providers.standard."):
        yield f"Baram does not have {module}"
    elif not packages.is_installed(module):
        yield f"{module} is missing: add {packages.package_of(module)} to requirements.txt"
