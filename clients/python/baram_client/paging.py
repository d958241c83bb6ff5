"""Reading a list page by page."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

PAGE_ROWS = 1000


class Collection(Protocol):
    total_entries: int


Body = TypeVar("Body", bound=Collection, covariant=True)
Row = TypeVar("Row")


class Fetch(Protocol[Body]):
    def __call__(self, *, limit: int, offset: int) -> Body: ...


def paginate(fetch: Fetch[Body], rows_of: Callable[[Body], Sequence[Row]]) -> Iterator[Row]:
    """Yields every row of a list, fetching pages as they are needed.

    For example: `paginate(partial(baram.get_dag_runs, "etl"), lambda page: page.dag_runs)`.
    """
    offset = 0
    while True:
        body = fetch(limit=PAGE_ROWS, offset=offset)
        rows = rows_of(body)
        yield from rows
        offset += len(rows)
        if not rows or offset >= body.total_entries:
            return
