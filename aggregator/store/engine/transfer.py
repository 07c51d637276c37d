"""Copying an installation from SQLite to PostgreSQL, in one transaction that is verified first."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b
from typing import NamedTuple

import psycopg
from sqlalchemy import Connection, Table, func, select, text

from aggregator.errors import InputError, StorageError
from aggregator.store.engine.database import Database
from aggregator.store.engine.postgresql import without_nul
from aggregator.store.items.items import load_bodies
from aggregator.store.items.search_index import Indexed, index_items
from aggregator.store.tables import whole_schema
from aggregator.store.tables.items import items

_ROWS_AT_ONCE = 500


class _Contents(NamedTuple):
    rows: int
    digest: int


def copy_installation(
    source: Database, target: Database, progress: Callable[[int, int], None]
) -> dict[str, int]:
    """Returns each table's number of rows. After any failure the target is still empty."""
    tables = whole_schema().sorted_tables
    steps = 2 * len(tables) + 1
    counts = {}
    with target.alter() as new, _unchanged(source), source.read() as old:
        _require_empty(new, tables, target.where)
        for done, table in enumerate(tables, start=1):
            _copy_rows(old, new, table)
            _continue_ids(old, new, table)
            progress(done, steps)
        _index_items(old, new)
        for done, table in enumerate(tables, start=len(tables) + 2):
            counts[table.name] = _verify(old, new, table)
            progress(done, steps)
        _verify_index(new)
        # Or the first queries would be planned for empty tables.
        new.exec_driver_sql(f"ANALYZE item_search, {', '.join(_quoted(new, each.name) for each in tables)}")
    return counts


@contextmanager
def _unchanged(source: Database) -> Iterator[None]:
    with closing(sqlite3.connect(source.where)) as watcher:
        before = watcher.execute("PRAGMA data_version").fetchone()
        yield
        if watcher.execute("PRAGMA data_version").fetchone() != before:
            raise InputError(
                f"{source.where} changed while it was being copied, so the copy was undone. "
                "Stop the server, then copy again."
            )


def _require_empty(new: Connection, tables: list[Table], where: str) -> None:
    if used := [table.name for table in tables if new.scalar(select(select(table).exists()))]:
        raise InputError(
            f"The database at {where} is not empty: it has rows in {', '.join(used)}. "
            "Nothing was changed. Copy to a new database."
        )


def _copy_rows(old: Connection, new: Connection, table: Table) -> None:
    """As SQLite stores them: COPY reads its 0 and 1 as booleans, and its text as dates and JSON."""
    name, columns = _quoted(new, table.name), ", ".join(_quoted(new, column.name) for column in table.c)
    try:
        with (
            closing(new.connection.cursor()) as cursor,
            cursor.copy(f"COPY {name} ({columns}) FROM STDIN") as copy,
        ):
            for row in old.exec_driver_sql(f"SELECT {columns} FROM {name}"):
                copy.write_row([without_nul(cell) if isinstance(cell, str) else cell for cell in row])
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(f"Cannot copy {table.name}, so the copy was undone: {cause}") from error


def _continue_ids(old: Connection, new: Connection, table: Table) -> None:
    """From the last id ever given, which may be a deleted row's."""
    if (column := table.autoincrement_column) is None:
        return
    given = old.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
    if last := max(given or 0, old.scalar(select(func.max(column))) or 0):
        sequence = func.pg_get_serial_sequence(_quoted(new, table.name), column.name)
        new.execute(select(func.setval(sequence, last)))


def _index_items(old: Connection, new: Connection) -> None:
    for batch in old.execute(select(items.c.id, items.c.title)).partitions(_ROWS_AT_ONCE):
        bodies = load_bodies(old, (key for key, _ in batch))
        index_items(new, [Indexed(key, title, bodies[key].text) for key, title in batch])


def _verify(old: Connection, new: Connection, table: Table) -> int:
    expected = _contents(old, table)
    if _contents(new, table) != expected:
        raise StorageError(f"The copy of {table.name} differs from the original, so the copy was undone.")
    return expected.rows


def _verify_index(new: Connection) -> None:
    lacking = "SELECT 1 FROM items WHERE NOT EXISTS (SELECT 1 FROM item_search WHERE item_id = items.id)"
    if new.exec_driver_sql(f"{lacking} LIMIT 1").first():
        raise StorageError("The new search index lacks some items, so the copy was undone.")


def _contents(db: Connection, table: Table) -> _Contents:
    """Every value as the product reads it. A sum of hashes, since the two databases sort differently."""
    rows = digest = 0
    for row in db.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)):
        cells = [without_nul(cell) if isinstance(cell, str) else cell for cell in row]
        digest += int.from_bytes(blake2b(json.dumps(cells, default=repr).encode(), digest_size=16).digest())
        rows += 1
    return _Contents(rows, digest)


def _quoted(db: Connection, name: str) -> str:
    return db.dialect.identifier_preparer.quote_identifier(name)
