"""How far a user's latest move has come."""

from datetime import datetime, timedelta
from typing import NamedTuple

from aggregator.store.engine.database import Connection
from aggregator.store.engine.leases import leased_names
from aggregator.store.items.moves import Move, MovedCounts, count_moved, list_moves

# A lease outlasts a process that was killed, until other work clears it away.
_LONGEST_SILENCE = timedelta(minutes=5)


class Progress(NamedTuple):
    move: Move
    counts: MovedCounts
    is_running: bool


def lease_name(user_id: int) -> str:
    return f"move {user_id}"


def latest_progress(db: Connection, user_id: int, now: datetime) -> Progress | None:
    for move in list_moves(db, user_id):
        is_alive = lease_name(user_id) in leased_names(db) and now - move.changed_at < _LONGEST_SILENCE
        return Progress(move, count_moved(db, move.id), is_alive and not move.finished and not move.problem)
    return None
