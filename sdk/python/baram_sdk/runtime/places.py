"""Remembers the line that made each DAG and task, so that an error or a warning can name it."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ..dag import DAG
from . import uploads

Place = dict[str, Any]


def of_code(function: Any, file: str) -> Place:
    """Returns where an uploaded function is defined, and for any other the file that is being parsed."""
    code = getattr(function, "__code__", None)
    if code and uploads.is_uploaded(code.co_filename):
        return {"file": uploads.relative(code.co_filename), "line": code.co_firstlineno}
    return {"file": file, "line": 0}


class Places:
    def __init__(self, file: str) -> None:
        self._file = file
        # It holds the objects too, so that their ids stay their own.
        self._places: dict[int, tuple[Any, str, int]] = {}

    def of(self, made: Any) -> Place:
        if id(made) not in self._places:
            return {"file": self._file, "line": 0}
        _, path, line = self._places[id(made)]
        return {"file": uploads.relative(path), "line": line}

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Notes the DAGs and tasks that are made meanwhile."""
        own_init, own_add_task = DAG.__init__, DAG.add_task

        def init(dag: DAG, *args: Any, **kwargs: Any) -> None:
            self._note(dag)
            own_init(dag, *args, **kwargs)

        def add_task(dag: DAG, task: Any) -> None:
            self._note(task)
            own_add_task(dag, task)

        wrappers: dict[str, Any] = {"__init__": init, "add_task": add_task}
        originals: dict[str, Any] = {"__init__": own_init, "add_task": own_add_task}
        for name, wrapper in wrappers.items():
            setattr(DAG, name, functools.update_wrapper(wrapper, originals[name]))
        try:
            yield
        finally:
            for name, original in originals.items():
                if vars(DAG)[name] is wrappers[name]:  # The file may have put its own there.
                    setattr(DAG, name, original)

    def _note(self, made: Any) -> None:
        """Takes the innermost uploaded line, short of those in the constructor of an operator of the upload's own."""
        frame: FrameType | None = sys._getframe()
        while frame and not (uploads.is_uploaded(frame.f_code.co_filename) and frame.f_code.co_name != "__init__"):
            frame = frame.f_back
        if frame:
            self._places.setdefault(id(made), (made, frame.f_code.co_filename, frame.f_lineno))
