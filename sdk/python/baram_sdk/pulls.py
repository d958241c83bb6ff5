"""xcom_pull, and the sequence that it gives for several values."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from . import queries, shellguard, xcoms
from .active import current
from .helpers import is_container
from .xcoms import Fields

# How much is read ahead when a task goes through a sequence.
_BATCH_BYTES = 512 << 10
_BATCH_ROWS = 400


def _batches(rows: Iterable[Fields]) -> Iterator[list[Fields]]:
    """Cuts a listing into the neighbours that one call can fetch."""
    batch: list[Fields] = []
    size = 0
    for row in rows:
        is_alike = batch and all(row.get(name) == batch[0].get(name) for name in ("run_id", "task_id", "key"))
        size += row.get("withheld", 0)
        if batch and not (is_alike and size <= _BATCH_BYTES and len(batch) < _BATCH_ROWS):
            yield batch
            batch, size = [], row.get("withheld", 0)
        batch.append(row)
    if batch:
        yield batch


class LazyXComSelectSequence(Sequence[Any]):
    """The values of several tasks, or of a mapped one. Each is read when the task asks for it."""

    _baram_is_lazy = True

    def __init__(self, query: Fields) -> None:
        self._query = query
        self._dag_id: str = query["dag_id"]

    @functools.cached_property
    def _rows(self) -> list[Fields]:
        tasks = {task_id: place for place, task_id in enumerate(self._query["task_ids"] or ())}
        indexes = {index: place for place, index in enumerate(self._query["map_indexes"] or ())}

        def place(row: Fields) -> tuple[Any, Any]:
            return tasks.get(row["task_id"], row["task_id"]), indexes.get(row["map_index"], row["map_index"])

        # The server has later runs first, and Airflow's database gives them in the order in which they were written.
        return sorted(reversed(xcoms.listing(self._query)), key=place)

    def _values(self, rows: Iterable[Fields]) -> Iterator[Any]:
        for batch in _batches(rows):
            shellguard.other_runs.add((self._dag_id, batch[0].get("run_id", "")))
            is_withheld = any(row.get("withheld") for row in batch)
            stored = xcoms.fetch(self._dag_id, batch) if is_withheld else [row["value"] for row in batch]
            for row, data in zip(batch, stored, strict=True):
                yield xcoms.decode(self._dag_id, row, data)

    def _is_in_stored_order(self) -> bool:
        query = self._query
        is_one_task = len(query["task_ids"] or ()) == 1 and query["map_indexes"] is None
        return bool(is_one_task and query["key"] and not query["before"])

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self._values(self._rows[index]))
        if index >= 0 and "_rows" not in vars(self) and self._is_in_stored_order():
            found = queries.ask("xcoms", **self._query, limit=1, offset=int(index))
            if not found:
                raise IndexError(index)
            return xcoms.read(self._dag_id, found[0])
        return xcoms.read(self._dag_id, self._rows[index])

    def __iter__(self) -> Iterator[Any]:
        return self._values(self._rows)

    def __reversed__(self) -> Iterator[Any]:
        return self._values(reversed(self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(mine == theirs for mine, theirs in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return f"LazySelectSequence([{len(self)} item{'' if len(self) == 1 else 's'}])"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a list, which a virtualenv's process can read."""
        return list, (list(self),)


def pull(query: Fields, task_ids: Any, map_indexes: Any, default: Any) -> Any:
    """Answers xcom_pull. The query names the runs and the key."""
    query = {**query, "task_ids": queries.each(task_ids), "map_indexes": queries.each(map_indexes)}
    if not (is_container(task_ids) or is_container(map_indexes)):
        if query["key"]:
            found = queries.ask("xcoms", **query, limit=1, newest=task_ids is None)
        else:
            found = xcoms.listing({**query, "newest": True})
        if not found:
            return default
        if map_indexes is not None or found[0]["map_index"] < 0:
            return xcoms.read(query["dag_id"], found[0])
    values = LazyXComSelectSequence(query)
    return list(values) if current.pulls_lists else values
