"""How far a user's latest move has come."""

from datetime import datetime
from typing import NamedTuple

from aggregator.store.engine.database import Connection
from aggregator.store.engine.leases import is_leased
from aggregator.store.items.moves import Move, MovedCounts, count_moved, list_moves


class Progress(NamedTuple):
    move: Move
    counts: MovedCounts
    is_running: bool


def lease_name(user_id: int) -> str:
    return f"move {user_id}"


def latest_progress(db: Connection, user_id: int, now: datetime) -> Progress | None:
    for move in list_moves(db, user_id):
        is_alive = is_leased(db, lease_name(user_id), now)
        return Progress(move, count_moved(db, move.id), is_alive and not move.finished and not move.problem)
    return None
