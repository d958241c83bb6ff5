"""Imports Airflow so that it opens no database, writes nothing outside Baram's folder, and runs no uploaded code."""

from __future__ import annotations

import contextlib
import importlib
import importlib.metadata
import io
import os
import sys
from collections.abc import Callable, Iterator

_OLDEST = (3, 1)

# Marks a record among the job's other output. The Go side turns records into lines.
_RECORD_MARK = b"\x1e"

# Airflow's variables come before its file, so these also override the settings of a real installation.
_WHILE_IMPORTING = {
    # What Airflow's own workers set, to start without an engine for the database.
    "_AIRFLOW__REEXECUTED_PROCESS": "1",
    # These two may name a class of an upload, so each fork looks them up for itself.
    "AIRFLOW__CORE__XCOM_BACKEND": "airflow.sdk.bases.xcom.BaseXCom",
    "AIRFLOW__SECRETS__BACKEND": "",
    # Plugins are loaded by each fork, together with those of its upload.
    "AIRFLOW__CORE__LAZY_LOAD_PLUGINS": "True",
}
_ALWAYS = {
    # Any process that a task starts inherits them. With no async address, Airflow builds no async engine.
    "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": "airflow-db-not-allowed:///",
    "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC": "",
    "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
    # Baram keeps the logs. A remote handler would be given them before they are masked.
    "AIRFLOW__LOGGING__REMOTE_LOGGING": "False",
}

# Whether the machine has an Airflow home of its own.
has_home = "AIRFLOW_HOME" in os.environ
# The values of Airflow's sensitive settings, which its own supervisor would mask in a task's log.
secret_settings: list[str] = []


class _Records(io.RawIOBase):
    """Sends records down the pipe that has the job's prints, which keeps both in the order written."""

    name = "<records>"

    def writable(self) -> bool:
        return True

    def write(self, record: bytes) -> int:  # type: ignore[override]
        write_record(_RECORD_MARK + record)
        return len(record)


def _write_to_output(record: bytes) -> None:
    with contextlib.suppress(OSError, ValueError, RuntimeError):  # Closed by the task, or in use by a signal.
        sys.stdout.flush()
    rest = memoryview(record)
    while rest:
        rest = rest[os.write(1, rest) :]


# A process that runs triggers replaces it, to give each its own log.
write_record: Callable[[bytes], object] = _write_to_output


@contextlib.contextmanager
def variables(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def version() -> str:
    """The release of Airflow, or an exit that says why this interpreter cannot host one."""
    try:
        found = importlib.metadata.version("apache-airflow-core")
    except importlib.metadata.PackageNotFoundError:
        sys.exit(f"{sys.executable} has no Airflow 3: install apache-airflow 3.1 or later for it")
    if tuple(int(part) for part in found.split(".")[:2]) < _OLDEST:
        sys.exit(f"{sys.executable} has Airflow {found}: install apache-airflow 3.1 or later for it")
    return found


def import_airflow() -> None:
    version()
    own = os.path.abspath("airflow")  # The interpreter starts in a folder that Baram removes.
    os.environ.update(_ALWAYS)
    os.environ["AIRFLOW__LOGGING__BASE_LOG_FOLDER"] = f"{own}/logs"
    os.environ["AIRFLOW__LOGGING__DAG_PROCESSOR_CHILD_PROCESS_LOG_DIRECTORY"] = f"{own}/logs"
    if not has_home:  # Otherwise Airflow would read ~/airflow, which the rest of Baram does not.
        os.environ["AIRFLOW_HOME"] = own
        os.environ.setdefault("AIRFLOW_CONFIG", f"{own}/airflow.cfg")
    with variables(_WHILE_IMPORTING):
        importlib.import_module("airflow")
        from airflow.sdk import log
        from airflow.sdk.execution_time import supervisor

        log.reset_logging()
        log.configure_logging(json_output=True, output=_Records(), sending_to_supervisor=True)
        for name in ("sdk.execution_time.task_runner", "models.dagbag", "providers.standard.decorators.python"):
            importlib.import_module(f"airflow.{name}")
        secret_settings.extend(_read_secret_settings())
    supervisor.block_orm_access()
    _complete_models_on_first_use()
    _refuse_second_secrets_backend()


def _complete_models_on_first_use() -> None:
    """Code that makes an airflow.models.Connection needs no database, but fails unless the ORM knows every model."""
    from airflow import models
    from sqlalchemy import event, orm

    event.listen(orm.Mapper, "before_configured", models.import_all_models)


def _read_secret_settings() -> list[str]:
    from airflow.configuration import conf

    values = [conf.get(*setting, fallback="", suppress_warnings=True) for setting in conf.sensitive_config_values]
    shortest = conf.getint("logging", "min_length_masked_secret", fallback=5)
    return [value for value in values if value and len(value) >= shortest and value != "airflow"]


def _refuse_second_secrets_backend() -> None:
    """Where tasks have their own backend, only Airflow's API server asks the other. Its secrets would go unseen."""
    from airflow.configuration import conf

    of_server = [conf.get("secrets", key, fallback="") for key in ("backend", "backend_kwargs")]
    of_tasks = [conf.get("workers", f"secrets_{key}", fallback="") for key in ("backend", "backend_kwargs")]
    if of_server[0] and of_tasks[0] and of_server != of_tasks:
        sys.exit("Airflow's settings [secrets] backend and [workers] secrets_backend differ: Baram can ask only one")
