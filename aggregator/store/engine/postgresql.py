"""Connecting to PostgreSQL. Nothing imports this module on SQLite."""

import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import Engine, create_engine, event

from aggregator.errors import InputError, StorageError

OLDEST_VERSION = 14
# A server that has gone without a word is given up in half a minute. The address may say otherwise.
_DEFAULTS = {
    "application_name": "aggregator",
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
_SESSION = (
    # The server likewise gives up a host that has gone, and so frees its locks.
    "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
    # Our statements are short: compiling one takes longer than running it.
    "SET jit = off"
)


def connection_options(address: str) -> dict[str, Any]:
    """The address as libpq reads it. No error quotes it, since it may hold a password."""
    fault = InputError(
        "The PostgreSQL address is not valid. Write it as postgresql://user:password@host:5432/database, "
        "with any @, / or % in the password percent-encoded."
    )
    try:
        options = conninfo_to_dict(address)
    except (psycopg.Error, ValueError):
        raise fault from None
    # Only a socket's name may begin with @.
    misplaced_password = "@" in f"{options.get('host', '')}{options.get('dbname', '')}"[1:]
    if misplaced_password or not re.fullmatch(r"[\d,]*", str(options.get("port", ""))):
        raise fault
    return _DEFAULTS | options | {"client_encoding": "utf8"}


def describe(options: dict[str, Any]) -> str:
    port = f":{options['port']}" if options.get("port") else ""
    return f"{options.get('host', 'localhost')}{port}/{options.get('dbname', '')}"


def open_engine(options: dict[str, Any]) -> Engine:
    engine = create_engine(
        "postgresql+psycopg://",
        connect_args=options,
        # Whatever the server's default: a writer must see what the one it waited for has written.
        isolation_level="READ COMMITTED",
        pool_size=5,
        max_overflow=15,
        pool_pre_ping=True,
        use_native_hstore=False,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare)
    return engine


def without_nul(text: str) -> str:
    """PostgreSQL's text cannot hold NUL. It is replaced, not dropped, so that it matches no other name."""
    return text.replace("\0", "\ufffd")


class _TextDumper(StrDumperUnknown):
    def dump(self, obj: str) -> bytes:
        return without_nul(obj).encode()


def _prepare(connection: psycopg.Connection[Any], _record: object) -> None:
    if connection.info.server_version < OLDEST_VERSION * 10_000:
        raise StorageError(f"Aggregator needs PostgreSQL {OLDEST_VERSION} or later.")
    encoding = connection.info.parameter_status("server_encoding")
    if encoding not in ("UTF8", "SQL_ASCII"):  # the second stores whatever bytes it is given
        raise StorageError(
            f"The database's encoding, {encoding}, cannot hold every language. "
            "Make one with: createdb --encoding UTF8 --template template0"
        )
    connection.adapters.register_dumper(str, _TextDumper)
    connection.execute(_SESSION)
    connection.commit()
