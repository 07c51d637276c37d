"""Many rows at once, within what both databases accept."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from sqlalchemy import Connection, Table

T = TypeVar("T")

MAX_ID = 2**63 - 1


def batches(values: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Lists short enough for one `IN (...)`."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def possible_id(key: int) -> int:
    """0, which no row has, in place of a number that would overflow the driver."""
    return key if 0 < key <= MAX_ID else 0


def id_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    """Distinct ids in order, less any that no row could have."""
    return batches(sorted(set(filter(possible_id, ids))))


def insert_plain(
    db: Connection, table: Table, rows: Sequence[tuple[object, ...]], columns: Sequence[str] = ()
) -> None:
    """Rows of these columns, or of all, as the driver takes them. SQLAlchemy would double the cost."""
    if rows:
        columns = columns or table.c.keys()
        marks = ", ".join(["?" if db.dialect.paramstyle == "qmark" else "%s"] * len(columns))
        names = ", ".join(f'"{name}"' for name in columns)
        db.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)
