"""Runs DAGs in a team's own tests: in that process, so that its mocks apply, and with memory for a database.

It is part of the wheel and not of the binary. The wheel makes this module a plugin of pytest.
"""

from __future__ import annotations

from .. import server
from .memory import Memory


def start() -> Memory:
    """Has the SDK's calls to a server answered from memory, from now on."""
    memory: Memory = server.stand_in or Memory()
    server.stand_in = memory
    return memory


def pytest_configure() -> None:
    start()
