"""Finds the DAG files in a folder, for a team's own tests. An upload's are found by the server."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterator
from pathlib import Path

from .configuration import conf

# The lines of the .airflowignore files above a path, outermost first, each with its file's folder.
_Rules = list[tuple[Path, str]]


def might_contain_dag(file_path: str, safe_mode: bool = True) -> bool:
    source = Path(file_path).read_bytes().lower()
    return not safe_mode or (b"airflow" in source and b"dag" in source)


def list_py_file_paths(
    directory: str | os.PathLike[str] | None, safe_mode: bool = True, include_examples: bool | None = None
) -> list[str]:
    """Airflow's examples are not part of the SDK, so include_examples adds nothing."""
    if directory is None or not os.path.isdir(directory):
        return [str(directory)] if directory and os.path.isfile(directory) else []
    files = map(str, _walk(Path(directory), Path(directory), []))
    return [file for file in files if file.endswith(".py") and might_contain_dag(file, safe_mode)]


def _walk(folder: Path, root: Path, rules: _Rules) -> Iterator[Path]:
    if (ignore := folder / ".airflowignore").is_file():
        lines = (re.sub(r"\s*#.*", "", line) for line in ignore.read_text().splitlines())
        rules = [*rules, *((folder, line) for line in lines if line)]
    for path in sorted(folder.iterdir()):
        if _is_ignored(path, root, rules):
            continue
        if path.is_dir():
            yield from _walk(path, root, rules)
        elif path.is_file():
            yield path


def _is_ignored(path: Path, root: Path, rules: _Rules) -> bool:
    if conf.get("core", "dag_ignore_file_syntax", fallback="regexp") != "glob":
        return any(_has_regexp(str(path.relative_to(root)), line) for _, line in rules)
    # As in .gitignore, the last line that matches decides.
    matching = [line for folder, line in rules if _has_glob(path, folder, line.removeprefix("!"))]
    return bool(matching) and not matching[-1].startswith("!")


def _has_regexp(name: str, pattern: str) -> bool:
    try:
        return re.search(pattern, name) is not None
    except re.error:  # Airflow passes over such a line.
        return False


def _has_glob(path: Path, folder: Path, pattern: str) -> bool:
    if pattern.endswith("/") and not path.is_dir():
        return False
    if "/" not in pattern.rstrip("/"):
        return fnmatch.fnmatchcase(path.name, pattern.rstrip("/"))
    return _matches(path.relative_to(folder).parts, pattern.strip("/").split("/"))


def _matches(names: tuple[str, ...], patterns: list[str]) -> bool:
    if not (names and patterns):
        return not (names or patterns)
    if patterns[0] == "**":
        return len(patterns) == 1 or any(_matches(names[skipped:], patterns[1:]) for skipped in range(len(names)))
    return fnmatch.fnmatchcase(names[0], patterns[0]) and _matches(names[1:], patterns[1:])
