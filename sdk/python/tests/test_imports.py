"""The SDK's modules import each other in one direction."""

from __future__ import annotations

import ast
import graphlib
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

import pytest

import baram_sdk


def executed_imports(node: ast.AST, package: str) -> Iterator[tuple[str, str]]:
    """Yields the module and the name of each import that can run, also of those inside functions."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, "") for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield from ((module, alias.name) for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test) in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
        for statement in node.orelse:
            yield from executed_imports(statement, package)
    else:
        for child in ast.iter_child_nodes(node):
            yield from executed_imports(child, package)


def import_order(root: Path) -> list[str]:
    """Lists a package's modules, each after those that it imports, or raises a CycleError that names a circle."""
    parts = {path: path.relative_to(root.parent).with_suffix("").parts for path in root.rglob("*.py")}
    modules = {".".join(names).removesuffix(".__init__"): path for path, names in parts.items()}
    graph: dict[str, set[str]] = {}
    for module, path in modules.items():
        package = ".".join(parts[path][:-1])
        imports = executed_imports(ast.parse(path.read_text(encoding="utf-8")), package)
        targets = {f"{source}.{name}" if f"{source}.{name}" in modules else source for source, name in imports}
        graph[module] = targets & modules.keys()
    return list(graphlib.TopologicalSorter(graph).static_order())


def test_the_sdk_has_no_circle_of_imports() -> None:
    order = import_order(Path(baram_sdk.__file__).parent)
    assert order.index("baram_sdk.baseoperator") < order.index("baram_sdk.operators.bash")


def test_an_import_inside_a_function_closes_a_circle(tmp_path: Path) -> None:
    (tmp_path / "a.py").write_text("from . import b")
    (tmp_path / "b.py").write_text("if TYPE_CHECKING:\n    from .a import x")
    assert import_order(tmp_path) == [f"{tmp_path.name}.b", f"{tmp_path.name}.a"]

    (tmp_path / "b.py").write_text("def f():\n    from .a import x")
    with pytest.raises(graphlib.CycleError):
        import_order(tmp_path)
