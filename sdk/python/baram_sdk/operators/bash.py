"""Bash, for the tasks that need Python objects. The others run as Go's operator."""

from __future__ import annotations

import codecs
import contextlib
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from typing import IO, Any, NamedTuple

from .. import programs
from ..baseoperator import BaseOperator, Context
from ..connections import BaseHook
from ..context import context_to_airflow_vars
from ..exceptions import AirflowException, AirflowFailException, AirflowSkipException
from ..helpers import as_list, attributes
from .errors import with_cause
from .sensors import BaseSensorOperator

# Linux refuses an argument of 128 KiB, and a character may take four bytes.
_LONGEST_COMMAND = 25_000
# A process group of its own lets a command be stopped whole. It stays in the task's session, which Baram watches.
_OWN_GROUP: dict[str, Any] = {"process_group": 0} if sys.version_info >= (3, 11) else {"preexec_fn": os.setpgrp}


class SubprocessResult(NamedTuple):
    exit_code: int
    output: str


class SubprocessHook(BaseHook):
    sub_process: subprocess.Popen[bytes] | None = None

    def run_command(
        self,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        output_encoding: str = "utf-8",
        cwd: str | None = None,
    ) -> SubprocessResult:
        """Copies the output to the log, and returns its last line."""
        last = ""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            self.sub_process = process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=cwd or scratch, env=env, **_OWN_GROUP
            )
            assert process.stdout
            for line in process.stdout:
                last = line.decode(output_encoding, errors="backslashreplace").rstrip()
                print(last)
            process.stdout.close()
            return SubprocessResult(process.wait(), last)

    def send_sigterm(self) -> None:
        if self.sub_process and self.sub_process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.sub_process.pid, signal.SIGTERM)


def execute_in_subprocess(cmd: Sequence[str], cwd: str | None = None, env: Mapping[str, str] | None = None) -> None:
    subprocess.run(cmd, cwd=cwd, env=env, check=True)


def _run(
    hook: SubprocessHook,
    command: str,
    env: Mapping[str, Any] | None,
    encoding: str,
    cwd: str | None = None,
    *,
    from_file: bool,
) -> SubprocessResult:
    """As in Airflow, a script's file lies in the folder that it runs in, so that `dirname $0` leads there."""
    logging.getLogger(__name__).info("Running: %s", command)
    codecs.lookup(encoding)  # A wrong name must fail before the command has done anything.
    texts = None if env is None else programs.with_airflow({name: str(value) for name, value in env.items()})
    with contextlib.ExitStack() as cleanup:
        scratch = cwd or cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        folder = os.path.abspath(scratch)
        arguments = ["-c", command]
        if from_file or len(command) > _LONGEST_COMMAND:
            script = cleanup.enter_context(_script_file(folder if from_file else None))
            print(command, file=script, flush=True)
            arguments = [script.name]
        bash = shutil.which("bash") or "bash"
        return hook.run_command(command=[bash, *arguments], env=texts, output_encoding=encoding, cwd=folder)


def _script_file(folder: str | None) -> IO[str]:
    try:
        return tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".sh", dir=folder)
    except OSError:  # A task may run in a folder that it cannot write to.
        return tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".sh")


def _holds_only_text(env: Any) -> bool:
    return not isinstance(env, dict) or all(isinstance(value, str) for value in env.values())


def _unchanged(output: str) -> str:
    return output


class BashOperator(BaseOperator):
    template_fields: Collection[str] = ("bash_command", "env", "cwd")
    template_ext: Sequence[str] = (".sh", ".bash")
    _baram_shell_fields = ("bash_command",)

    def __init__(
        self,
        *,
        bash_command: str,
        env: dict[str, str] | None = None,
        append_env: bool = False,
        output_encoding: str = "utf-8",
        skip_on_exit_code: int | Container[int] | None = 99,
        skip_exit_code: int | None = None,
        cwd: str | None = None,
        output_processor: Callable[[str], Any] | None = None,
        xcom_push: bool = False,  # Airflow 1.10's name for what is now the default.
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.bash_command = bash_command
        self.env = env
        self.append_env = append_env
        self.output_encoding = output_encoding
        self.skip_on_exit_code = as_list(skip_on_exit_code if skip_exit_code is None else skip_exit_code)
        self.cwd = cwd
        self.output_processor = output_processor or _unchanged
        self.subprocess_hook = SubprocessHook()
        # Rendering replaces a script's name with its text.
        self._baram_from_file = isinstance(bash_command, str) and self._baram_names_file(bash_command)

    def _baram_render_command(self, text: str, *args: Any, **kwargs: Any) -> str:
        self._baram_from_file |= self._baram_names_file(text)  # The function of a @task.bash can return such a name.
        return super()._baram_render_command(text, *args, **kwargs)

    @staticmethod
    def refresh_bash_command(ti: Any) -> None:
        """Airflow stores the command for its pages here. Baram has it in the task's log."""

    def get_env(self, context: Context) -> dict[str, str]:
        inherited = os.environ if self.env is None or self.append_env else {}
        files = {name: os.environ[name] for name in os.environ.keys() & {"BARAM_FILES"}}
        return {**inherited, **(self.env or {}), **files, **context_to_airflow_vars(context, in_env_var_format=True)}

    def execute(self, context: Context) -> Any:
        if self.cwd and not os.path.isdir(self.cwd):
            raise AirflowException(f"cwd {self.cwd} is not a folder: create it, or leave cwd out")
        env = self.get_env(context)
        code, line = _run(
            self.subprocess_hook,
            self.bash_command,
            env,
            self.output_encoding,
            self.cwd,
            from_file=self._baram_from_file,
        )
        if code in self.skip_on_exit_code:
            raise AirflowSkipException(f"The command exited with code {code}, which skips the task.")
        if code:
            error = AirflowException(f"Bash command failed. The command returned a non-zero exit code {code}.")
            raise with_cause(error, f"the command exited with code {code}" + (line and f" after printing: {line}"))
        return self.output_processor(line)

    def on_kill(self) -> None:
        self.subprocess_hook.send_sigterm()

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if self.output_processor is not _unchanged or self.output_encoding != "utf-8":
            return "it has an output_processor or an output_encoding"
        if not _holds_only_text(self.env):
            return "its env holds other values than text"
        # The document would hold a script's text as a command.
        if self._baram_from_file or self._baram_names_file(str(self.bash_command)):
            return "its command is a script"
        return "bash", attributes(self, "bash_command", "env", "append_env", "cwd", "skip_on_exit_code")


class BashSensor(BaseSensorOperator):
    template_fields: Collection[str] = ("bash_command", "env")
    _baram_shell_fields = ("bash_command",)

    def __init__(
        self,
        *,
        bash_command: str,
        env: dict[str, str] | None = None,
        output_encoding: str = "utf-8",
        retry_exit_code: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.bash_command = bash_command
        self.env = env
        self.output_encoding = output_encoding
        self.retry_exit_code = retry_exit_code

    def poke(self, context: Context) -> bool:
        code, _ = _run(SubprocessHook(), self.bash_command, self.env, self.output_encoding, from_file=True)
        if code and self.retry_exit_code not in (None, code):
            error = AirflowFailException(f"Command exited with return code {code}")
            raise with_cause(error, f"the command exited with code {code}, which is not retry_exit_code")
        return code == 0

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if self.output_encoding != "utf-8":
            return "it has an output_encoding"
        if not _holds_only_text(self.env):
            return "its env holds other values than text"
        return "bash_sensor", self._baram_arguments("bash_command", "env", "output_encoding", "retry_exit_code")
