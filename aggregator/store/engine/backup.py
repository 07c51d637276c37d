"""Consistent copies of a SQLite database, safe while other processes use it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Collection
from contextlib import closing
from datetime import datetime
from pathlib import Path

from aggregator.errors import InputError, StorageError
from aggregator.store.engine.database import BUSY_SECONDS

_COMPANIONS = ("", "-wal", "-shm")
_SQLITE_MARK = b"SQLite format 3\0"
_OUR_TABLES = {"alembic_version", "feeds", "items", "entries", "subscriptions"}


def back_up(database: Path, target: Path) -> None:
    """`target` appears whole or not at all."""
    if any(target.resolve() == Path(f"{database.resolve()}{suffix}") for suffix in _COMPANIONS):
        raise InputError(f"{target} is the database itself. Choose another file.")
    try:
        if _holds_something_else(target):
            raise InputError(f"{target} exists and is not an earlier backup. Choose another file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            partial = Path(folder, target.name)
            partial.touch(mode=0o600)
            with closing(_connect(database)) as source, closing(_connect(partial)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # one file, readable anywhere
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot write the backup {target}: {_cause(error)}.") from error


def restore(backup: Path, database: Path, revisions: Collection[str], now: datetime) -> Path | None:
    """Check `backup`, put it in the database's place, and return where the old data is kept."""
    if not backup.is_file():
        raise InputError(f"Cannot read {backup}: no such file.")
    try:
        database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as source:
            _check(source, backup, revisions)
            kept = _set_aside(database, now) if database.exists() else None
            if not database.exists():
                database.touch(mode=0o600)
            # Through SQLite, not a file copy: it is one transaction, which a running server sees whole.
            with closing(_connect(database)) as live:
                given_out = _ids_given_out(live)
                source.backup(live)
                _keep_ids_unused(live, given_out)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot restore into {database}: {_cause(error)}.") from error
    return kept


def _holds_something_else(target: Path) -> bool:
    if not target.is_file():
        return target.exists()
    with target.open("rb") as file:
        return file.read(len(_SQLITE_MARK)) not in (b"", _SQLITE_MARK)


def _check(source: sqlite3.Connection, backup: Path, revisions: Collection[str]) -> None:
    try:
        if not _tables(source) >= _OUR_TABLES:
            raise InputError(f"{backup} is not an Aggregator backup. Nothing was changed.")
        if not _is_sound(source):
            raise InputError(f"{backup} is damaged: it fails SQLite's integrity check. Nothing was changed.")
        row = source.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise InputError(f"{backup} is not a usable backup: {error}. Nothing was changed.") from error
    if row is None or row[0] not in revisions:
        raise InputError(f"{backup} was written by a newer Aggregator. Nothing was changed.")


def _set_aside(database: Path, now: datetime) -> Path:
    kept = database.parent / "backups" / f"replaced-{now:%Y%m%dT%H%M%S.%f}.db"
    try:
        with closing(_connect(database)) as live:
            sound = _is_sound(live)
    except sqlite3.OperationalError:
        raise  # locked or unreadable, which says nothing of damage
    except sqlite3.DatabaseError:
        sound = False
    if sound:
        back_up(database, kept)
        return kept
    # Damage is the usual reason to restore: keep the very bytes, for whatever can be rescued.
    kept.parent.mkdir(exist_ok=True)
    for suffix in _COMPANIONS:
        if Path(f"{database}{suffix}").exists():
            shutil.move(f"{database}{suffix}", f"{kept}{suffix}")
    return kept


def _ids_given_out(live: sqlite3.Connection) -> list[tuple[str, int]]:
    return live.execute("SELECT name, value FROM counters").fetchall() if "counters" in _tables(live) else []


def _keep_ids_unused(live: sqlite3.Connection, given_out: list[tuple[str, int]]) -> None:
    """Sync clients remember the ids of items that arrived after the backup was made."""
    with live:
        live.executemany(
            "INSERT INTO counters (name, value) VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET value = max(value, excluded.value)",
            given_out,
        )


def _tables(connection: sqlite3.Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _is_sound(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=BUSY_SECONDS)


def _cause(error: Exception) -> str:
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
