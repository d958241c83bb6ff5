"""Watches Airflow load a file, to learn what it does not keep: the line of each DAG and task, and each exception."""

from __future__ import annotations

import dataclasses
import functools
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any

import attrs
from airflow.sdk import DAG

from ...runtime import uploads
from .. import upload


@dataclasses.dataclass
class Origin:
    """Where a DAG or a task was made."""

    # The innermost line among the uploaded files.
    file: str
    line: int = 0
    # The uploaded file that was being imported.
    module: str | None = None
    # The arguments that a DAG was given.
    given: dict[str, Any] = dataclasses.field(default_factory=dict)

    def place(self) -> dict[str, Any]:
        return {"file": self.file, "line": self.line}


class Witness:
    """It changes Airflow's classes for good, so it is only for a process that ends after one parse."""

    def __init__(self, file: str) -> None:
        self.file = file
        # Each exception comes with its DAG, unless the file itself has raised it.
        self.failures: list[tuple[BaseException, Any]] = []
        # It holds the objects too, so that their ids stay their own.
        self._origins: dict[int, tuple[Any, Origin]] = {}
        self._after(DAG, "__attrs_post_init__", self._note_dag)
        self._after(DAG, "add_task", lambda _caller, _dag, task: self._note(task))
        self._on_failure(SourceFileLoader, "exec_module", self._note_file_failure)
        self._on_failure(DAG, "validate", lambda error, dag: self.failures.append((error, dag)))
        self._on_failure(upload.DagBag, "bag_dag", lambda error, _bag, dag: self.failures.append((error, dag)))

    def origin(self, made: Any) -> Origin:
        return self._origins[id(made)][1] if id(made) in self._origins else Origin(self.file)

    def _note(self, made: Any) -> Origin:
        origin = Origin(self.file)
        frame: FrameType | None = sys._getframe()
        while frame and origin.module is None:
            path = frame.f_code.co_filename
            if uploads.is_uploaded(path):
                name = path[len(uploads.root) + 1 :]
                if not origin.line:
                    origin.file, origin.line = name, frame.f_lineno
                if frame.f_code.co_name == "<module>":
                    origin.module = name
            frame = frame.f_back
        return self._origins.setdefault(id(made), (made, origin))[1]

    def _note_dag(self, constructor: FrameType, dag: Any) -> None:
        # Wrapping the constructor itself would change the DAG's fileloc, which Airflow finds by counting frames.
        self._note(dag).given = {
            name: value for name, value in constructor.f_locals.items() if value is not attrs.NOTHING
        }

    def _note_file_failure(self, error: BaseException, loader: Any, _module: Any) -> None:
        if loader.path == f"{uploads.root}/{self.file}":
            self.failures.append((error, None))

    @staticmethod
    def _after(owner: type, name: str, then: Callable[..., object]) -> None:
        method = getattr(owner, name)

        @functools.wraps(method)
        def watched(*args: Any, **kwargs: Any) -> Any:
            result = method(*args, **kwargs)
            then(sys._getframe(1), *args, *kwargs.values())
            return result

        setattr(owner, name, watched)

    @staticmethod
    def _on_failure(owner: type, name: str, then: Callable[..., object]) -> None:
        method = getattr(owner, name)

        @functools.wraps(method)
        def watched(*args: Any, **kwargs: Any) -> Any:
            try:
                return method(*args, **kwargs)
            except BaseException as error:
                then(error, *args, *kwargs.values())
                raise

        setattr(owner, name, watched)
