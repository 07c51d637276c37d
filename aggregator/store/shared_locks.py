"""Brief locks among all the processes that use one PostgreSQL database.

Unlike a lease, one costs no write and waits for no writer, and it ends with its process's connection.
"""

import threading
from contextlib import suppress

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import SQLAlchemyError

# The server ends a connection that is silent for this long, so a frozen process loses its locks.
_SILENCE_SECONDS = 60


class SharedLocks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._turn = threading.Lock()
        self._db: Connection | None = None
        self._delayed: dict[str, threading.Timer] = {}
        self._held: set[str] = set()  # the server would grant them to this connection again

    def try_lock(self, name: str) -> bool:
        """While the server cannot be reached, only this process's own locks count."""
        with self._turn:
            if name in self._held or not self._is_granted(name):
                return False
            self._held.add(name)
            return True

    def unlock(self, name: str) -> None:
        with self._turn:
            self._held.discard(name)
            self._delayed.pop(name, None)
            if self._db:
                try:
                    self._db.execute(select(func.pg_advisory_unlock(func.hashtextextended(name, 0))))
                except SQLAlchemyError:
                    self._disconnect()

    def unlock_later(self, name: str, seconds: float) -> None:
        with self._turn:
            self._delayed[name] = threading.Timer(seconds, self.unlock, [name])
            self._delayed[name].start()

    def close(self) -> None:
        with self._turn:
            delayed = list(self._delayed.values())
        for timer in delayed:
            timer.join()
        with self._turn:
            self._disconnect()

    def _is_granted(self, name: str) -> bool:
        attempt = select(func.pg_try_advisory_lock(func.hashtextextended(name, 0)))
        for _ in range(2):  # the server may have ended the first connection
            try:
                return bool(self._connected().scalar(attempt))
            except SQLAlchemyError:
                self._disconnect()
        return True

    def _connected(self) -> Connection:
        if self._db is None:
            self._db = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            self._db.detach()  # so that closing it ends its locks
            self._db.exec_driver_sql(f"SET idle_session_timeout = '{_SILENCE_SECONDS}s'")
        return self._db

    def _disconnect(self) -> None:
        if self._db:
            with suppress(SQLAlchemyError):
                self._db.close()
            self._db = None
