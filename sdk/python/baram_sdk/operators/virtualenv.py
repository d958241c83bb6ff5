"""Operators that call a function in another interpreter. Only the function's source goes there."""

from __future__ import annotations

import ast
import importlib
import inspect
import os
import pickle
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from .. import server
from ..baseoperator import Context
from ..exceptions import AirflowException, AirflowSkipException
from ..helpers import as_list, attributes, determine_kwargs
from .basic import BranchMixIn
from .python import PythonOperator

# The arguments are the files for the input, the result, string_args and the error, as providers also pass them.
_SCRIPT = """\
from __future__ import annotations
import sys
sys.path.extend({paths!r})
import {pickler} as _pickler
with open(sys.argv[3]) as _file:
    virtualenv_string_args = _file.read().splitlines()

{source}

_call = {{"args": (), "kwargs": {{}}}}
if {has_input}:
    with open(sys.argv[1], "rb") as _file:
        _call = _pickler.load(_file)
try:
    _result = {name}(*_call["args"], **_call["kwargs"])
except Exception as _error:
    with open(sys.argv[4], "w") as _file:
        _file.write("%s: %s" % (type(_error).__name__, _error))
    raise
with open(sys.argv[2], "wb") as _file:
    if _result is not None:
        _pickler.dump(_result, _file)
"""


class _Picklers(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return importlib.import_module(name)

    def __contains__(self, name: object) -> bool:
        return name in ("pickle", "dill", "cloudpickle")


_SERIALIZERS = _Picklers(pickle=pickle)


def source_of(function: Callable[..., Any]) -> str:
    """Returns a function's definition without the decorators that made it a task."""
    # Under an `if`, an indented definition parses whatever its multi-line strings hold.
    text = inspect.getsource(function)
    definition: Any = ast.parse("if 1:\n" + text).body[0] if text[0].isspace() else ast.parse(text)
    definition = definition.body[0]
    definition.decorator_list = [
        decorator
        for decorator in definition.decorator_list
        if ast.unparse(decorator).partition("(")[0].partition(".")[0] not in ("task", "setup", "teardown")
    ]
    return ast.unparse(definition)


def write_python_script(jinja_context: Mapping[str, Any], filename: str, **_: Any) -> None:
    script = _SCRIPT.format(
        paths=jinja_context.get("paths", []),
        pickler=jinja_context["pickling_library"],
        source=jinja_context["python_callable_source"],
        has_input=bool(jinja_context["op_args"] or jinja_context["op_kwargs"]),
        name=jinja_context["python_callable"],
    )
    Path(filename).write_text(script, encoding="utf-8")


def prepare_virtualenv(*, requirements: Iterable[str] | None = None, python_bin: str = "", **_: Any) -> str:
    """Returns the interpreter of an environment that Baram builds once and keeps."""
    return str(server.call("environment", value="\n".join(requirements or ()), key=python_bin))


def is_venv_installed() -> bool:
    return True


class _Elsewhere(PythonOperator):
    def __init__(
        self,
        *,
        serializer: str | None = None,
        use_dill: bool = False,
        string_args: Iterable[str] | None = None,
        skip_on_exit_code: Any = None,
        env_vars: Mapping[str, str] | None = None,
        inherit_env: bool = True,
        expect_airflow: bool = True,
        expect_pendulum: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if getattr(self.python_callable, "__name__", "<lambda>") == "<lambda>":
            raise AirflowException(f"{self.task_id} runs in another interpreter, so its function must be made by def")
        self.serializer = serializer or ("dill" if use_dill else "pickle")
        self.string_args = string_args or ()
        self.skip_on_exit_code = as_list(skip_on_exit_code)
        self.env_vars = env_vars or {}
        self.inherit_env = inherit_env

    def interpreter(self) -> tuple[str, list[str]]:
        """Returns the program, and folders to add to its import path."""
        raise NotImplementedError

    def get_python_source(self) -> str:
        return source_of(self.python_callable)

    def determine_kwargs(self, context: Mapping[str, Any]) -> Mapping[str, Any]:
        # Dates go only where they are asked for by name, since the other side needs pendulum to read them.
        named = inspect.signature(self.python_callable).parameters
        portable = {
            key: value
            for key, value in context.items()
            if isinstance(value, str | bool | None) or key in ("params", "templates_dict") or key in named
        }
        return determine_kwargs(self.python_callable, self.op_args, {**portable, **self.op_kwargs})

    def execute_callable(self) -> Any:
        program, paths = self.interpreter()
        pickler = _SERIALIZERS[self.serializer]
        with tempfile.TemporaryDirectory() as folder:
            script, given, result, strings, error = (
                Path(folder, name) for name in ("call.py", "in", "out", "args", "err")
            )
            given.write_bytes(pickler.dumps({"args": self.op_args, "kwargs": self.op_kwargs}, protocol=4))
            strings.write_text("\n".join(map(str, self.string_args)))
            details = {
                **attributes(self, "op_args", "op_kwargs"),
                "paths": paths,
                "pickling_library": self.serializer,
                "python_callable": self.python_callable.__name__,
                "python_callable_source": self.get_python_source(),
            }
            write_python_script(details, str(script))
            env = {**(os.environ if self.inherit_env else {}), **self.env_vars}
            code = subprocess.call([program, "-u", script, given, result, strings, error], env=env)
            if code in self.skip_on_exit_code:
                raise AirflowSkipException(f"The function exited with code {code}, which skips the task.")
            if code:
                raise AirflowException(error.read_text() if error.exists() else f"{program} exited with code {code}")
            return pickler.loads(result.read_bytes()) if result.exists() and result.stat().st_size else None


class ExternalPythonOperator(_Elsewhere):
    template_fields: Collection[str] = (*PythonOperator.template_fields, "python")

    def __init__(self, *, python: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.python = python

    def interpreter(self) -> tuple[str, list[str]]:
        return self.python, []


class PythonVirtualenvOperator(_Elsewhere):
    template_fields: Collection[str] = (*PythonOperator.template_fields, "requirements", "index_urls")
    template_ext = (".txt",)

    def __init__(
        self,
        *,
        requirements: str | Iterable[str] | None = None,
        python_version: str | float | None = None,
        system_site_packages: bool = True,
        index_urls: str | Collection[str] | None = None,
        pip_install_options: list[str] | None = None,
        venv_cache_path: object = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.requirements = as_list(requirements)
        self.python_version = python_version
        self.system_site_packages = system_site_packages
        self.index_urls = as_list(index_urls)
        self._baram_ignored += ["pip_install_options"] if pip_install_options else []

    def interpreter(self) -> tuple[str, list[str]]:
        lines = [f"--{'extra-' if place else ''}index-url {url}" for place, url in enumerate(self.index_urls)]
        lines += [*self.requirements, *({self.serializer} - {"pickle"})]
        same = f"{sys.version.split()[0]}.".startswith(f"{self.python_version}." if self.python_version else "")
        program = prepare_virtualenv(requirements=lines, python_bin="" if same else f"python{self.python_version}")
        return program, site.getsitepackages() if same and self.system_site_packages else []


class BranchExternalPythonOperator(ExternalPythonOperator, BranchMixIn):
    def execute(self, context: Context) -> Any:
        return self.do_branch(context, super().execute(context))


class BranchPythonVirtualenvOperator(PythonVirtualenvOperator, BranchMixIn):
    def execute(self, context: Context) -> Any:
        return self.do_branch(context, super().execute(context))
