"""Lets a sensor in poke mode give up its slot, and so keep its try, when its runner shuts down."""

from __future__ import annotations

import signal
import time
from typing import Any

from . import server

_SECONDS_BETWEEN_LOOKS = 0.25


def may_yield(sensor: Any, context: Any) -> bool:
    """A sensor that yields starts again at execute. One that a team has written may do there what must happen once."""
    if server.channel is None or context.get("task") is not sensor or "execute" in vars(sensor):
        return False
    owners = [kind for kind in type(sensor).__mro__ if "execute" in vars(kind)]
    return all(kind.__module__.startswith(("airflow.", "baram_sdk.")) for kind in owners)


def tell(is_sensing: bool) -> bool:
    """Says whether the sensor is in its loop of pokes, and returns whether its runner is shutting down."""
    # The alarm of an execution_timeout would leave the answer unread.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    try:
        return bool(server.call("sensing", data=is_sensing))
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def rest(seconds: float) -> float | None:
    """Sleeps between two pokes. If the sensor is to yield, it returns at once, with the seconds that were left."""
    end = time.monotonic() + seconds
    while not tell(True):
        left = end - time.monotonic()
        if left <= 0:
            return None
        time.sleep(min(left, _SECONDS_BETWEEN_LOOKS))
    return max(0, end - time.monotonic())
