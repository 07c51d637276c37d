"""Long work in transactions so short that no other writer has to wait."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from threading import Event
from typing import TypeVar

from aggregator.store.engine.database import Connection, Database

Piece = TypeVar("Piece")
Result = TypeVar("Result")

SECONDS_A_WRITE = 0.25
_SECONDS_FOR_OTHERS = 0.01


def in_short_writes(
    database: Database,
    pieces: Iterable[Piece],
    write: Callable[[Connection, Piece], Result],
    stop: Event | None = None,
) -> list[Result]:
    """Write each piece, several to a transaction. Once `stop` is set, the rest are left."""
    stop, left = stop or Event(), deque(pieces)
    results: list[Result] = []
    while left and not (results and stop.wait(_SECONDS_FOR_OTHERS)):
        with database.write() as db:
            end = time.monotonic() + SECONDS_A_WRITE
            results.append(write(db, left.popleft()))
            while left and time.monotonic() < end:
                results.append(write(db, left.popleft()))
    return results
