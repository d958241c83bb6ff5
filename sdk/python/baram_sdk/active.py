"""The context of the task that this process is running, apart from `context` so that operators can read it too."""

from __future__ import annotations

from typing import Any

# Empty while no task runs. It is changed in place, never replaced.
current: dict[str, Any] = {}
