"""Makes a lookup fail when the secrets backend does. Airflow would log that, and go on to another value."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import inspect
import threading
from collections.abc import Callable, Iterator
from typing import Any

from airflow.configuration import conf
from airflow.exceptions import AirflowException
from airflow.sdk.execution_time import comms, context, supervisor

from .. import lookups
from . import upload

# As internal/task/python/backend.go has it.
_DEFAULT_TIMEOUT_SECONDS = 60

_load_backends = supervisor.ensure_secrets_backend_loaded
# What has failed during the present lookup. Outside one, it is None.
_failures: contextvars.ContextVar[list[str] | None] = contextvars.ContextVar("failures", default=None)


def _note(failure: str) -> None:
    failures = _failures.get()
    if failures is not None:
        failures.append(failure)


def _name() -> str:
    return str(conf.get("workers", "secrets_backend", fallback="") or conf.get("secrets", "backend", fallback=""))


def make_backend() -> Any:
    """Returns the backend of [secrets] as Airflow makes it."""
    return _checked_backends()[0]


def _checked_backends() -> list[Any]:
    for setting in (("secrets", "backend_kwargs"), ("workers", "secrets_backend_kwargs")):
        if not isinstance(conf.getjson(*setting) or {}, dict):  # Airflow would go on without them.
            raise ValueError("[{}] {} must be a JSON object".format(*setting))
    return list(_load_backends())


class _Watched:
    """Stands for the installation's backend."""

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def get_variable(self, key: str) -> Any:
        return self._ask("variable", key)

    def get_connection(self, conn_id: str) -> Any:
        return self._ask("connection", conn_id)

    def _ask(self, kind: str, key: str) -> Any:
        seconds = conf.getfloat("secrets", "lookup_timeout", fallback=_DEFAULT_TIMEOUT_SECONDS)
        try:
            return _within(seconds, functools.partial(lookups.ask, self._backend, kind, key))
        except Exception as error:
            _note(f"the secrets backend {_name()} failed: {type(error).__name__}: {error}")
            raise


def _within(seconds: float, question: Callable[[], Any]) -> Any:
    """Asks in a thread, since the signal for alarms belongs to execution_timeout."""
    answers: list[Any] = []
    errors: list[BaseException] = []

    def ask() -> None:
        _failures.set(None)
        try:
            answers.append(question())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[ask], daemon=True)
    thread.start()
    thread.join(seconds)
    if errors:
        raise errors[0]
    if not answers:
        raise TimeoutError(f"it gave no answer within [secrets] lookup_timeout, which is {seconds:g}s")
    return answers[0]


def _watched_backends() -> list[Any]:
    if not _name():
        return list(_load_backends())
    try:
        own, *others = _checked_backends()
    except Exception as error:
        raise AirflowException(f"the secrets backend {_name()} failed: {type(error).__name__}: {error}") from error
    return [_Watched(own), *others]


@contextlib.contextmanager
def _lookup() -> Iterator[None]:
    """Whatever the lookup has gone on to, a failure on the way is its outcome."""
    failures: list[str] = []
    token = _failures.set(failures)
    try:
        yield
    except Exception:
        if not failures:
            raise
    finally:
        _failures.reset(token)
    if failures:
        raise AirflowException(failures[0])


def _strict(look_up: Callable[..., Any]) -> Callable[..., Any]:
    if not inspect.iscoroutinefunction(look_up):
        return _lookup()(look_up)

    @functools.wraps(look_up)
    async def strictly(*args: Any, **kwargs: Any) -> Any:
        with _lookup():
            return await look_up(*args, **kwargs)

    return strictly


def _hear_refusals(decode: Callable[..., Any]) -> Callable[..., Any]:
    """The server asks its own backend for a machine that has none, and the SDK takes any error for "not found"."""

    @functools.wraps(decode)
    def heard(self: Any, frame: Any) -> Any:
        if frame.error and frame.error.get("error") == "API_SERVER_ERROR":
            _note(frame.error["detail"]["message"])
        return decode(self, frame)

    return heard


def install() -> None:
    supervisor.ensure_secrets_backend_loaded = _watched_backends
    comms.CommsDecoder._from_frame = _hear_refusals(comms.CommsDecoder._from_frame)
    for name in ("_get_variable", "_get_connection", "_async_get_connection"):
        look_up = getattr(context, name)
        upload.replace(name, look_up, _strict(look_up))
