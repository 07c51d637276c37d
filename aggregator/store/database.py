"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from aggregator.errors import InputError, StorageError
from aggregator.settings import Settings

__all__ = ["Connection", "Database", "sqlite_path"]

BUSY_SECONDS = 60
_POSTGRESQL_WRITE_LOCK = 0x41676772


def sqlite_path(settings: Settings) -> Path:
    return settings.data_dir / "aggregator.db"


class Database:
    """On both databases writers take turns, and a reader sees one moment and never waits."""

    def __init__(self, settings: Settings) -> None:
        address = settings.database_url.get_secret_value()
        self.path = None if address else sqlite_path(settings)
        self.engine = _sqlite_engine(self.path) if self.path else _postgresql_engine(address)
        # SQLite's busy handler sleeps and retries; a lock wakes this process's writers at once.
        self._write_turn = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect() as db:
            db.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits unless its block raises. Keep it short, and do not nest it."""
        if not self._write_turn.acquire(timeout=BUSY_SECONDS):
            raise StorageError("The database is busy. Try again in a moment.")
        try:
            with self._connect() as db:
                self._begin_writing(db)
                yield db
                db.commit()
        finally:
            self._write_turn.release()

    @contextmanager
    def alter(self) -> Iterator[Connection]:
        """A write for migrations: when SQLite rebuilds a table, foreign keys would delete its children."""
        with self._connect() as db:
            db.detach()  # so that the pool never hands this connection out again
            if self.path:
                db.exec_driver_sql("PRAGMA foreign_keys = OFF")
            self._begin_writing(db)
            yield db
            db.commit()

    def close(self) -> None:
        self.engine.dispose()

    def _begin_writing(self, db: Connection) -> None:
        if self.path:
            db.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRESQL_WRITE_LOCK})")

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as db:
                yield db
        except (IntegrityError, ProgrammingError):
            raise  # our own mistakes, not the storage's
        except DBAPIError as error:
            where = self.path or self.engine.url.render_as_string(hide_password=True)
            raise StorageError(f"Cannot use the database at {where}: {error.orig}") from error


def _sqlite_engine(path: Path) -> Engine:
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


def _postgresql_engine(address: str) -> Engine:
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
        return create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except ValueError as error:
        raise InputError("database_url is not a valid address: check its host and port.") from error
    except ImportError as error:
        raise InputError('database_url needs the PostgreSQL extra: pip install ".[postgres]"') from error
