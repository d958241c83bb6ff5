"""Loggers, and the secrets that must not reach them. The Go side does the masking."""

from __future__ import annotations

import functools
import json
import logging
import re
from collections.abc import Mapping
from typing import Any

from . import server

# Airflow's words, which hold in a unit test too. The Go side knows more.
_SENSITIVE = re.compile(
    "access_token|api_key|apikey|authorization|passphrase|passwd|password|private_key|secret|token|keyfile_dict"
    "|service_account",
    re.IGNORECASE,
)

# Every spelling of the secrets seen so far. The compiler keeps them out of the document, which every viewer can read.
secrets: set[str] = set()


class LoggingMixin:
    _logger_name: str | None = None

    def __init__(self, context: Any = None) -> None:
        super().__init__()

    @classmethod
    def logger(cls) -> logging.Logger:
        return logging.getLogger(f"{cls.__module__}.{cls.__name__}")

    @property
    def log(self) -> logging.Logger:
        return self.logger()


@functools.cache
def _is_sensitive(name: str) -> bool:
    return bool(_SENSITIVE.search(name) or server.find("is_sensitive", key=name))


def should_hide_value_for_key(name: object) -> bool:
    return isinstance(name, str) and _is_sensitive(name)


@functools.cache
def _inherited_secrets() -> list[str]:
    return server.find("inherited_secrets") or []


def holds_secret(text: str) -> bool:
    """Tells whether a text has a secret in it: one that was looked up, or one from the server's environment."""
    return any(secret in text for secret in (*secrets, *_inherited_secrets()))


def _mask(call: str, **arguments: Any) -> None:
    secrets.update(server.find(call, **arguments) or ())


def mask_secret(secret: Any, name: str | None = None) -> None:
    """Hides a text in the task's log. Of a dict, or with a name, only what has a sensitive name is hidden."""
    if isinstance(secret, Mapping):
        for key, value in secret.items():
            mask_secret(value, name if should_hide_value_for_key(name) else str(key))
    elif isinstance(secret, (list, tuple, set, frozenset)):
        for value in secret:
            mask_secret(value, name)
    elif isinstance(secret, bytes):
        mask_secret(secret.decode(errors="replace"), name)
    elif type(secret) in (int, float):
        # The Go side knows which numbers under a name are secrets, and which are settings such as max_tokens.
        mask_variable("", json.dumps({name or "secret": secret}))
    elif isinstance(secret, str) and secret.strip() and secret not in secrets:
        if name is None or should_hide_value_for_key(name):
            secrets.add(secret)
            _mask("mask", value=secret)


def mask_variable(key: str, text: str) -> None:
    """Hides the secrets that a variable holds."""
    _mask("mask_variable", key=key, value=text)


def mask_connection(**fields: object) -> None:
    """Hides the secrets in a connection's host, schema, login, password and extra."""
    _mask("mask_connection", data={name: str(value) for name, value in fields.items() if value is not None})


def redact(value: Any, name: str | None = None, **_: Any) -> Any:
    """Returns value with every known secret hidden, and every text under a sensitive name."""
    is_sensitive = should_hide_value_for_key(name)
    if isinstance(value, dict):
        return {key: redact(item, name if is_sensitive else key) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        items = [redact(item, name) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if type(value) in (int, float) and str(value) in secrets:
        return "***"
    if not isinstance(value, str):
        return value
    if is_sensitive:
        return "***"
    for secret in sorted((secret for secret in secrets if secret in value), key=lambda secret: (-len(secret), secret)):
        value = value.replace(secret, "***")
    return value
