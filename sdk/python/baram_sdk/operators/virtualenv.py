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

from .. import programs, server
from ..baseoperator import Context
from ..exceptions import AirflowException, AirflowSkipException
from ..helpers import as_list, attributes, determine_kwargs
from ..variables import Variable
from .basic import BranchMixIn
from .python import PythonOperator

# The arguments are the files for the input, the result, string_args and the error, as providers also pass them.
_SCRIPT = """\
from __future__ import annotations
import sys
import {pickler} as _pickler
with open(sys.argv[3]) as _file:
    virtualenv_string_args = [_line.strip() for _line in _file]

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
        pickler=jinja_context["pickling_library"],
        source=jinja_context["python_callable_source"],
        has_input=bool(jinja_context["op_args"] or jinja_context["op_kwargs"]),
        name=jinja_context["python_callable"],
    )
    Path(filename).write_text(script, encoding="utf-8")


def prepare_virtualenv(
    venv_directory: str = "",
    python_bin: str = "",
    system_site_packages: bool = False,
    requirements: Iterable[str] | None = None,
    requirements_file_path: str | None = None,
    pip_install_options: Iterable[str] | None = None,
    index_urls: Iterable[str] | None = None,
    *,
    needs: Iterable[str] = (),
) -> str:
    """Returns the interpreter of an environment that Baram builds once and keeps, in a folder of its own choosing."""
    lines = [f"--{'extra-' if place else ''}index-url {url}" for place, url in enumerate(index_urls or ())]
    if index_urls is not None and not lines:
        lines.append("--no-index")
    lines += map(str, requirements or ())
    if requirements_file_path:
        lines.append(Path(requirements_file_path).read_text(encoding="utf-8-sig"))
    is_ours = python_bin in ("", sys.executable)
    order = {
        "python": "" if is_ours else python_bin,
        "requirements": "\n".join(lines),
        "needs": list(needs),
        "options": list(pip_install_options or ()),
        "paths": site.getsitepackages() if system_site_packages and is_ours else [],
        "cache_key": Variable.get("PythonVirtualenvOperator.cache_key", ""),
    }
    return str(server.call("environment", data=order))


def is_venv_installed() -> bool:
    return True


class _Elsewhere(PythonOperator):
    # The keys of the context that the function can get: anywhere, where there is pendulum, and where there is Airflow.
    BASE_SERIALIZABLE_CONTEXT_KEYS = {
        *(f"{day}ds{form}" for day in ("", "next_", "prev_", "tomorrow_", "yesterday_") for form in ("", "_nodash")),
        *("ts", "ts_nodash", "ts_nodash_with_tz", "run_id", "task_instance_key_str", "test_mode"),
        *("expanded_ti_count", "map_index_template", "inlets", "outlets"),
    }
    PENDULUM_SERIALIZABLE_CONTEXT_KEYS = {
        *("logical_date", "execution_date", "next_execution_date", "prev_execution_date"),
        *("data_interval_start", "data_interval_end"),
        *(f"prev_{date}_success" for date in ("data_interval_start", "data_interval_end", "start_date", "end_date")),
        "prev_execution_date_success",
    }
    AIRFLOW_SERIALIZABLE_CONTEXT_KEYS = {
        "conf",
        "dag",
        "dag_run",
        "macros",
        "params",
        "task",
        "triggering_dataset_events",
    }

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
        if not inspect.isfunction(self.python_callable) or self.python_callable.__name__ == "<lambda>":
            raise ValueError(f"{self.task_id} runs in another interpreter, so its function must be made by def")
        if inspect.isgeneratorfunction(self.python_callable):
            raise ValueError(f"{self.task_id} runs in another interpreter, so its function cannot yield")
        self.serializer = serializer or ("dill" if use_dill else "pickle")
        if self.serializer not in _SERIALIZERS:
            raise AirflowException(f"the serializer must be pickle, cloudpickle or dill, not {serializer!r}")
        self.expect_airflow = expect_airflow
        self.expect_pendulum = expect_pendulum
        self.string_args = string_args or ()
        self.skip_on_exit_code = as_list(skip_on_exit_code)
        self.env_vars = env_vars or {}
        self.inherit_env = inherit_env

    @property
    def pickling_library(self) -> Any:
        return _SERIALIZERS[self.serializer]

    def interpreter(self, *, with_pendulum: bool) -> str:
        """Returns the program. with_pendulum tells that the arguments cannot be read without that package."""
        raise NotImplementedError

    def reads_dates(self) -> bool:
        """Tells whether Airflow would count on pendulum being there, and so pass the context's dates."""
        raise NotImplementedError

    def _environment(self) -> dict[str, str]:
        return programs.with_airflow({**(os.environ if self.inherit_env else {}), **self.env_vars})

    def get_python_source(self) -> str:
        return source_of(self.python_callable)

    def determine_kwargs(self, context: Mapping[str, Any]) -> Mapping[str, Any]:
        named = inspect.signature(self.python_callable).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in named.values())
        dates, objects = self.PENDULUM_SERIALIZABLE_CONTEXT_KEYS, self.AIRFLOW_SERIALIZABLE_CONTEXT_KEYS
        # An object goes only to a function that names it, since the other interpreter may be unable to read it.
        keys = {"params", "templates_dict", *self.BASE_SERIALIZABLE_CONTEXT_KEYS} - {"inlets", "outlets"}
        keys |= named.keys() & {*dates, *objects, "inlets", "outlets"}
        if takes_all and self.reads_dates():
            keys |= dates
        portable = {key: context[key] for key in sorted(keys) if key in context}
        return determine_kwargs(self.python_callable, self.op_args, {**portable, **self.op_kwargs})

    def execute_callable(self) -> Any:
        pickler = self.pickling_library
        arguments = pickler.dumps({"args": self.op_args, "kwargs": self.op_kwargs}, protocol=4)
        program = self.interpreter(with_pendulum=b"pendulum." in arguments)
        with tempfile.TemporaryDirectory() as folder:
            script, given, result, strings, error = (
                Path(folder, name) for name in ("call.py", "in", "out", "args", "err")
            )
            given.write_bytes(arguments)
            strings.write_text("\n".join(map(str, self.string_args)))
            details = {
                **attributes(self, "op_args", "op_kwargs"),
                "pickling_library": self.serializer,
                "python_callable": self.python_callable.__name__,
                "python_callable_source": self.get_python_source(),
            }
            write_python_script(details, str(script))
            code = subprocess.call([program, "-u", script, given, result, strings, error], env=self._environment())
            if code in self.skip_on_exit_code:
                raise AirflowSkipException(f"The function exited with code {code}, which skips the task.")
            if code and error.exists():
                raise AirflowException(error.read_text())
            if code:
                raise subprocess.CalledProcessError(code, program)
            return pickler.loads(result.read_bytes()) if result.exists() and result.stat().st_size else None


class ExternalPythonOperator(_Elsewhere):
    template_fields: Collection[str] = (*PythonOperator.template_fields, "python")

    def __init__(self, *, python: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not python:
            raise ValueError(f"{self.task_id} needs the path of an interpreter in python")
        self.python = python

    def interpreter(self, *, with_pendulum: bool) -> str:
        return self.python

    def reads_dates(self) -> bool:
        probe = subprocess.run([self.python, "-c", "import pendulum"], env=self._environment(), capture_output=True)
        return probe.returncode == 0


class PythonVirtualenvOperator(_Elsewhere):
    template_fields: Collection[str] = (
        *PythonOperator.template_fields,
        "requirements",
        "index_urls",
        "venv_cache_path",
    )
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
        self.venv_cache_path = venv_cache_path  # Baram keeps every environment, in a folder of its own.
        self.python_version = python_version
        self.system_site_packages = system_site_packages
        self.index_urls = None if index_urls is None else as_list(index_urls)
        self.pip_install_options = pip_install_options

    def interpreter(self, *, with_pendulum: bool) -> str:
        same = f"{sys.version.split()[0]}.".startswith(f"{self.python_version}." if self.python_version else "")
        needs = [] if self.serializer == "pickle" else [self.serializer]
        if with_pendulum:
            needs.append("pendulum")
        return prepare_virtualenv(
            python_bin="" if same else f"python{self.python_version}",
            needs=needs,
            **attributes(self, "requirements", "system_site_packages", "pip_install_options", "index_urls"),
        )

    def reads_dates(self) -> bool:
        return self.system_site_packages or not {"pendulum", "apache-airflow"}.isdisjoint(map(str, self.requirements))


class BranchExternalPythonOperator(ExternalPythonOperator, BranchMixIn):
    def execute(self, context: Context) -> Any:
        return self.do_branch(context, super().execute(context))


class BranchPythonVirtualenvOperator(PythonVirtualenvOperator, BranchMixIn):
    def execute(self, context: Context) -> Any:
        return self.do_branch(context, super().execute(context))
