"""Secrets backends."""

from __future__ import annotations

from .log import LoggingMixin


class BaseSecretsBackend(LoggingMixin):
    """Providers subclass it. Baram asks none: its secrets come from the server or the environment."""
