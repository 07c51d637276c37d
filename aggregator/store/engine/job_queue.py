"""Procrastinate's tables.

A job only says "do what is due", so a queue holds nothing worth migrating. Each layout of
Procrastinate's tables gets a schema of its own, and during an upgrade old workers run beside new ones.
"""

from hashlib import sha256
from typing import Any

from procrastinate import PsycopgConnector
from procrastinate.schema import SchemaManager
from psycopg import AsyncConnection
from sqlalchemy import Connection, inspect

from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.engine.postgresql import connection_options

_PREFIX = "aggregator_queue_"
_LAYOUT = SchemaManager.get_schema()
_SCHEMA = _PREFIX + sha256(_LAYOUT.encode()).hexdigest()[:8]
_SECONDS_TO_CONNECT = 10


def install_queue(database: Database) -> None:
    """Make this version's queue if it is missing, and drop those that no worker uses any more."""
    with database.write() as db:
        queues = {name for name in inspect(db).get_schema_names() if name.startswith(_PREFIX)}
        for name in queues - {_SCHEMA}:
            _drop_if_deserted(db, name)
        if _SCHEMA not in queues:
            db.exec_driver_sql(f"CREATE SCHEMA {_SCHEMA}; SET LOCAL search_path = {_SCHEMA}")
            db.exec_driver_sql(_LAYOUT.replace("%", "%%"))


def _drop_if_deserted(db: Connection, name: str) -> None:
    schema = db.dialect.identifier_preparer.quote(name)
    lately = f"SELECT 1 FROM {schema}.procrastinate_workers WHERE last_heartbeat > now() - interval '1 hour'"
    if not db.exec_driver_sql(lately).first():
        db.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")


def queue_connector(settings: Settings) -> PsycopgConnector:
    return PsycopgConnector(
        kwargs=connection_options(settings.database_url.get_secret_value()),
        configure=_use_queue,
        min_size=1,
        max_size=2,
        timeout=_SECONDS_TO_CONNECT,
    )


async def _use_queue(connection: AsyncConnection[Any]) -> None:
    await connection.execute(f"SET search_path = {_SCHEMA}")
    await connection.commit()
