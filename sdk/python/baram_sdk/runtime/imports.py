"""Looks for an unguarded import of airflow.sdk, which makes an upload one for Airflow 3. It runs none of the files.

Baram runs it as a script, before it knows which runtime to start, so it needs nothing but Python itself. It reads
{"root": folder, "files": [DAG files]} from the file that its argument names, and prints true or false.
"""

from __future__ import annotations

import ast
import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

_CATCH_IT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def unguarded(node: ast.AST) -> Iterator[ast.Import | ast.ImportFrom]:
    """Leaves out the imports that are under a condition, that may fail, or that stand in for one that has."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.If | ast.Match | ast.ExceptHandler):
        children = []
    elif any(handler.type is None or _names_it(handler.type) for handler in getattr(node, "handlers", ())):
        children = getattr(node, "finalbody", [])
    elif isinstance(node, ast.With) and any(_names_it(item.context_expr) for item in node.items):
        children = []  # contextlib.suppress
    for child in children:
        if not isinstance(child, ast.expr):
            yield from unguarded(child)


def _names_it(expression: ast.expr) -> bool:
    return any(getattr(node, "id", getattr(node, "attr", "")) in _CATCH_IT for node in ast.walk(expression))


def _modules(node: ast.Import | ast.ImportFrom) -> list[list[str]]:
    """Returns the dotted paths that an import may load. A name after `from` may be a module."""
    if isinstance(node, ast.Import):
        return [name.name.split(".") for name in node.names]
    package = node.module.split(".") if node.module else []
    return [[*package, name.name] for name in node.names]


def _files(folders: list[Path], parts: list[str]) -> Iterator[Path]:
    """Yields the uploaded files that importing a dotted path runs."""
    for folder in folders:
        paths = [folder.joinpath(*parts[: end + 1]) for end in range(len(parts))]
        candidates = [file for path in paths for file in (path / "__init__.py", path.parent / f"{path.name}.py")]
        if found := [file for file in candidates if file.is_file()]:
            yield from found
            return


def first_of_sdk(root: Path, dag_files: list[str]) -> tuple[Path, int] | None:
    """Returns the file and line of such an import, in a DAG file or in a module that it loads."""
    pending = [(root / name, (root / name).parent) for name in reversed(dag_files)]
    seen = set()
    while pending:
        path, home = pending.pop()
        if path in seen or root not in path.parents:
            continue
        seen.add(path)
        try:
            imports = list(unguarded(ast.parse(path.read_bytes())))
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # Its parse will say so.
            continue
        for node in imports:
            level = getattr(node, "level", 0)
            folders = list(path.parents)[level - 1 : level] if level else [root / "dags", root, root / "plugins", home]
            for parts in _modules(node):
                if parts[:2] == ["airflow", "sdk"] and not level:
                    return path, node.lineno
                pending += [(file, home) for file in _files(folders, parts)]
    return None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    order = json.loads(Path(sys.argv[1]).read_bytes())
    print(json.dumps(first_of_sdk(Path(order["root"]), order["files"]) is not None))
