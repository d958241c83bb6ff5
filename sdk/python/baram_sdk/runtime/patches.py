"""Notices that a DAG file has changed a class of the SDK, as in `BashOperator.execute = ...`."""

from __future__ import annotations

import sys
from typing import Any

_PACKAGE = __name__.partition(".")[0]


class Snapshot:
    """What each of the SDK's classes holds, before the file is run."""

    def __init__(self) -> None:
        modules = [module for name, module in sys.modules.items() if name.startswith(f"{_PACKAGE}.")]
        classes = [
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ == module.__name__
        ]
        self._members = {kind: _members(kind) for kind in classes}

    def first_change(self) -> str | None:
        """Returns the name of a member that has been set or deleted since."""
        for kind, before in self._members.items():
            now = _members(kind)
            for name in sorted(before.keys() | now.keys()):
                if before.get(name, self) is not now.get(name, self):
                    return f"{kind.__name__}.{name}"
        return None


def _members(kind: type) -> dict[str, Any]:
    # Python fills in these two by itself, when they are first needed.
    return {name: value for name, value in vars(kind).items() if name not in ("__annotations__", "__slotnames__")}
