"""Keeping two processes from doing the same work, and taking over from one that died.

A lease is a row that its holder keeps renewing. A holder also locks a file in the data folder. The
system drops that lock when the process dies, so others on its machine need not wait for the expiry.
"""

import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Self

from aggregator.clock import CLOCK_SLACK, utc_now
from aggregator.errors import StorageError
from aggregator.lock_files import LockedFile
from aggregator.settings import Settings
from aggregator.store.engine import leases
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.shares import of_leases

TERM = timedelta(seconds=60)
_RENEWALS_PER_TERM = 4


class Holder:
    """Holds leases until the end of its `with` block."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.held: set[str] = set()
        self.abandoned: set[str] = set()  # names that others were found to have died holding
        self._database = database
        self._folder = settings.data_dir / "locks"
        self._id = secrets.token_hex(8)
        self._lock_file: LockedFile | None = None
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, name="leases", daemon=True)

    def __enter__(self) -> Self:
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._renewer.join()
        try:
            if self.held:
                # If this fails, the leases lapse as a dead holder's do.
                with suppress(StorageError), self._database.write(of_leases()) as db:
                    self.release(db, self.held)
        finally:
            if self._lock_file:
                self._lock_file.release()

    def claim(self, db: Connection, names: Iterable[str], most: int | None = None) -> list[str]:
        """Take those of the names that are free, in the caller's write transaction."""
        now = utc_now()
        self._show_life()
        leases.renew_leases(db, self._id, now + TERM)
        latest = now + TERM + CLOCK_SLACK
        self.abandoned.update(leases.drop_abandoned_leases(db, self._dead_holders(db), now, latest))
        taken = leases.leased_names(db)
        granted = list(islice((name for name in names if name not in taken), most))
        leases.add_leases(db, self._id, granted, now + TERM)
        self.held.update(granted)
        return granted

    def release(self, db: Connection, names: Iterable[str]) -> None:
        released = set(names)
        leases.release_leases(db, self._id, released)
        self.held -= released

    def _show_life(self) -> None:
        # Done in a write transaction, so nobody can find the file between its making and its locking.
        if self._lock_file is None:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock_file = LockedFile(self._folder / self._id)
            except OSError as error:
                raise StorageError(f"Cannot make a lock in {self._folder}: {error.strerror}.") from error

    def _dead_holders(self, db: Connection) -> set[str]:
        local = {path.name for path in self._folder.iterdir()}
        dead = {name for name in local - {self._id} if _remove_if_unlocked(self._folder / name)}
        if self._database.path:  # SQLite: no holder can be on another machine
            dead |= leases.lease_holders(db) - local
        return dead

    def _keep_renewing(self) -> None:
        while not self._ended.wait(TERM.total_seconds() / _RENEWALS_PER_TERM):
            with suppress(StorageError), self._database.write(of_leases()) as db:
                leases.renew_leases(db, self._id, utc_now() + TERM)


def _remove_if_unlocked(path: Path) -> bool:
    try:
        LockedFile(path).release()
    except OSError:
        return False
    return True


@contextmanager
def leased(database: Database, settings: Settings, name: str) -> Iterator[bool]:
    """Yields whether the lease was granted. It does not wait for another holder."""
    with Holder(database, settings) as holder:
        with database.write(of_leases()) as db:
            granted = holder.claim(db, [name])
        yield bool(granted)
