"""Loggers, and the secrets that must not reach them. The Go side does the masking."""

from __future__ import annotations

import logging
import re
from typing import Any

from . import server

_SENSITIVE = re.compile(
    "access_token|api_key|apikey|authorization|passphrase|passwd|password|private_key|secret|token|keyfile_dict"
    "|service_account",
    re.IGNORECASE,
)

# The compiler keeps whatever holds one of these out of the document, which every viewer can read.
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


def should_hide_value_for_key(name: object) -> bool:
    return isinstance(name, str) and bool(_SENSITIVE.search(name))


def mask_secret(secret: Any, name: str | None = None) -> None:
    """Hides a text in the task's log. Of a dict, or with a name, only what has a sensitive name is hidden."""
    if isinstance(secret, dict):
        for key, value in secret.items():
            mask_secret(value, key)
    elif isinstance(secret, (list, tuple, set)):
        for value in secret:
            mask_secret(value, name)
    elif isinstance(secret, str) and secret and secret not in secrets:
        if name is None or should_hide_value_for_key(name):
            secrets.add(secret)
            server.find("mask", value=secret)


def redact(value: Any, name: str | None = None, **_: Any) -> Any:
    if isinstance(value, dict):
        return {key: redact(item, name if should_hide_value_for_key(name) else key) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [redact(item, name) for item in value]
    if not isinstance(value, str):
        return value
    if should_hide_value_for_key(name):
        return "***"
    for secret in sorted(secrets, key=len, reverse=True):
        value = value.replace(secret, "***")
    return value
