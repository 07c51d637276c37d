"""Connections and transactions."""

import copy
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Self

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from aggregator.errors import InputError, StorageError
from aggregator.settings import Settings
from aggregator.store.engine.shared_locks import LockConnection, LockFolder, SharedLocks
from aggregator.store.engine.shares import Share, sharing

__all__ = ["Connection", "Database", "sqlite_path"]

BUSY_SECONDS = 60
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_SHARING_THREADS = 4  # each may need two connections, and readers must still find one
_BUSY = "The database is busy. Try again in a moment."
# A writer that falls silent, as when its host freezes, loses its turn before the others give up.
_SILENT_WRITER_SECONDS = 45
_POSTGRESQL_WRITE_LOCK = 0x41676772
_POSTGRESQL_MISCONFIGURED = ("42501", "3F000")  # permission denied; no schema to create tables in


def sqlite_path(settings: Settings) -> Path:
    return settings.data_dir / "aggregator.db"


class Database:
    """Writers take turns, unless they name their shares. A reader sees one moment and never waits."""

    def __init__(self, settings: Settings) -> None:
        address = settings.database_url.get_secret_value()
        self.path = None if address else sqlite_path(settings)
        self.engine, self.where = (
            (_sqlite_engine(self.path), str(self.path)) if self.path else _postgresql_engine(address)
        )
        self.locks = SharedLocks(
            LockFolder(self.path.with_name("host-locks")) if self.path else LockConnection(self.engine)
        )
        # SQLite's busy handler sleeps and retries; a lock wakes this process's writers at once.
        self._write_turn = threading.Lock()
        self._shared_turns = threading.Semaphore(_SHARING_THREADS)
        self._withdrawn = threading.Event()

    def writable_until(self, withdrawn: threading.Event) -> Self:
        """The same database, for a job that may have to be given up. Its leases then lapse."""
        lent = copy.copy(self)
        lent._withdrawn = withdrawn
        return lent

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect() as db:
            db.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self, share: Share | None = None) -> Iterator[Connection]:
        """A transaction that commits unless its block raises. Keep it short, and do not nest it."""
        share = None if self.path else share
        place = self._write_turn if share is None else self._shared_turns
        if not place.acquire(timeout=BUSY_SECONDS):
            raise StorageError(_BUSY)
        try:
            with self._connect() as db:
                self._begin_writing(db, BUSY_SECONDS, _SILENT_WRITER_SECONDS, is_shared=share is not None)
                with nullcontext() if share is None else sharing(db, share):
                    yield db
                if self._withdrawn.is_set():
                    raise StorageError("This job has been ended, and can store nothing more.")
                db.commit()
        finally:
            place.release()

    @contextmanager
    def alter(self) -> Iterator[Connection]:
        """A long write, as for a migration: when SQLite rebuilds a table, foreign keys must be off."""
        with self._connect() as db:
            db.detach()  # so that the pool never hands this connection out again
            if self.path:
                db.exec_driver_sql("PRAGMA foreign_keys = OFF")
            self._begin_writing(db, wait_seconds=0, silent_seconds=0)
            yield db
            db.commit()

    def close(self) -> None:
        self.locks.close()
        self.engine.dispose()

    def _begin_writing(
        self, db: Connection, wait_seconds: float, silent_seconds: float, *, is_shared: bool = False
    ) -> None:
        """The limits are PostgreSQL's, where 0 is none."""
        if self.path:
            _begin_sqlite_write(db)
        else:
            db.exec_driver_sql(
                f"SELECT set_config('lock_timeout', '{wait_seconds}s', true), "
                f"set_config('idle_in_transaction_session_timeout', '{silent_seconds}s', true), "
                f"pg_advisory_xact_lock{'_shared' * is_shared}({_POSTGRESQL_WRITE_LOCK})"
            )

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as db:
                yield db
        except PoolTimeoutError as error:
            raise StorageError(_BUSY) from error
        except DBAPIError as error:
            is_misconfigured = getattr(error.orig, "sqlstate", None) in _POSTGRESQL_MISCONFIGURED
            if isinstance(error, IntegrityError | ProgrammingError) and not is_misconfigured:
                raise  # our own mistakes, not the storage's
            cause = str(error.orig).partition("\n")[0]  # PostgreSQL goes on to quote the statement
            raise StorageError(f"Cannot use the database at {self.where}: {cause}") from error


def _begin_sqlite_write(db: Connection) -> None:
    """SQLite's own waits grow to 100 ms, and would miss the gaps between another process's writes."""
    give_up = time.monotonic() + BUSY_SECONDS
    db.exec_driver_sql("PRAGMA busy_timeout = 2")
    try:
        while True:
            try:
                db.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except DBAPIError as error:
                is_busy = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > give_up:
                    raise
    finally:
        db.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


def _sqlite_engine(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StorageError(
            f"Aggregator needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Install it with a Python that brings its own, as "
            "`uv tool install --managed-python .` does, or set database_url to use PostgreSQL."
        )
    try:
        # It holds feed credentials and what its users read.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"Cannot use the data folder {path.parent}: {error.strerror}.") from error
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        # The driver's own transactions lose updates, so `read` and `write` begin them.
        connect_args={"isolation_level": None, "timeout": BUSY_SECONDS},
        max_overflow=-1,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA journal_size_limit = {16 * 2**20}")


def _postgresql_engine(address: str) -> tuple[Engine, str]:
    try:
        from aggregator.store.engine import postgresql  # noqa: PLC0415 - an optional extra
    except ImportError as error:
        raise InputError('PostgreSQL needs an extra: pip install ".[postgres]"') from error
    options = postgresql.connection_options(address)
    return postgresql.open_engine(options), postgresql.describe(options)
