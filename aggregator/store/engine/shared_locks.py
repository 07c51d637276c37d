"""Brief locks among all the processes that use one database.

Unlike a lease, one costs no write and waits for no writer, and it ends with its process. They serve
politeness, so a lock that cannot be asked for counts as granted.
"""

import threading
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import SQLAlchemyError

from aggregator.lock_files import LockedFile

# PostgreSQL ends a connection that is silent for this long, so a frozen process loses its locks.
_SILENCE_SECONDS = 60
_MOST_SECONDS_TO_CLOSE = 0.6  # covers the usual gap between requests


class SharedLocks:
    def __init__(self, keeper: "LockFolder | LockConnection") -> None:
        self._keeper = keeper
        self._turn = threading.Lock()
        self._held: set[str] = set()  # the keeper would grant them to this process again
        self._delayed: dict[str, threading.Timer] = {}

    def try_lock(self, name: str) -> bool:
        with self._turn:
            if name in self._held or not self._keeper.try_lock(_key(name)):
                return False
            self._held.add(name)
            return True

    def unlock(self, name: str) -> None:
        with self._turn:
            self._held.discard(name)
            self._delayed.pop(name, None)
            self._keeper.unlock(_key(name))

    def unlock_later(self, name: str, seconds: float) -> None:
        with self._turn:
            self._delayed[name] = threading.Timer(seconds, self.unlock, [name])
            self._delayed[name].start()

    def close(self) -> None:
        with self._turn:
            delayed = list(self._delayed.values())
        give_up = time.monotonic() + _MOST_SECONDS_TO_CLOSE
        for timer in delayed:
            timer.join(max(give_up - time.monotonic(), 0))
            timer.cancel()
        with self._turn:
            self._keeper.close()


def _key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=7).digest())


class LockFolder:
    """For one machine: each lock is a file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[int, LockedFile] = {}

    def try_lock(self, key: int) -> bool:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._files[key] = LockedFile(self._folder / f"{key:x}")
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True

    def unlock(self, key: int) -> None:
        if file := self._files.pop(key, None):
            file.release()

    def close(self) -> None:
        for key in list(self._files):
            self.unlock(key)


class LockConnection:
    """PostgreSQL's advisory locks, on a connection of their own."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._db: Connection | None = None

    def try_lock(self, key: int) -> bool:
        for _ in range(2):  # the server may have ended the first connection
            try:
                return bool(self._connected().scalar(select(func.pg_try_advisory_lock(key))))
            except SQLAlchemyError:
                self.close()
        return True

    def unlock(self, key: int) -> None:
        if self._db:
            try:
                self._db.execute(select(func.pg_advisory_unlock(key)))
            except SQLAlchemyError:
                self.close()

    def close(self) -> None:
        if self._db:
            with suppress(SQLAlchemyError):
                self._db.close()
            self._db = None

    def _connected(self) -> Connection:
        if self._db is None:
            self._db = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            self._db.detach()  # so that closing it ends its locks
            self._db.exec_driver_sql(f"SET idle_session_timeout = '{_SILENCE_SECONDS}s'")
        return self._db
