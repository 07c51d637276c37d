"""Opening the database, and bringing its schema up to date."""

import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect, text

from aggregator.clock import utc_now
from aggregator.errors import StorageError
from aggregator.lazy import lazy
from aggregator.resources import MIGRATIONS
from aggregator.settings import Settings
from aggregator.store.engine.backup import back_up
from aggregator.store.engine.database import BUSY_SECONDS, Database

if TYPE_CHECKING:
    from alembic import command
    from alembic.config import Config
else:  # slow to import, and needed only for an upgrade
    Config = lazy("alembic.config:Config")
    command = lazy("alembic.command")

log = logging.getLogger(__name__)


def known_revisions() -> list[str]:
    """Oldest first. Read from the file names, because importing Alembic slows every command."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def open_database(settings: Settings) -> Database:
    """Create or upgrade the database as needed. One from a newer version is refused untouched."""
    database = Database(settings)
    try:
        _bring_up_to_date(database)
    except BaseException:
        database.close()
        raise
    return database


def _bring_up_to_date(database: Database) -> None:
    known = known_revisions()
    with database.read() as db:
        revision = stored_revision(db)
    if revision is not None and revision not in known:
        raise StorageError(
            f"The database was written by a newer Aggregator (schema {revision}; this version knows "
            f"up to {known[-1]}). Upgrade Aggregator, or restore an older backup. Nothing was changed."
        )
    if database.path:
        _use_write_ahead_log(database.path)
    if revision != known[-1]:
        _upgrade(database, known[-1])


def _use_write_ahead_log(path: Path) -> None:
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.Error as error:
            # When two processes switch at once, SQLite fails one without waiting.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise StorageError(f"Cannot use the database at {path}: {error}") from error
            time.sleep(0.05)


def _upgrade(database: Database, head: str) -> None:
    with database.alter() as db:
        revision = stored_revision(db)
        if revision == head:  # another process was first
            return
        if revision and database.path:
            copy = database.path.parent / "backups" / f"schema-{revision}-{utc_now():%Y%m%dT%H%M%S}.db"
            back_up(database.path, copy)
            log.info("Upgrading the database. It is saved as it was in %s", copy)
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        if database.path and db.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageError("The upgrade would have broken references between rows, and was undone.")
