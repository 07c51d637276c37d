"""The stories that a user has moved into or out of topics."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.tables.entries import entries
from aggregator.store.tables.topics import topic_moves


class Move(NamedTuple):
    id: int
    from_topic_id: int  # as it was called then
    to_topic_id: int | None  # likewise; None if the story was to stand alone
    made_at: datetime
    story_id: int  # now
    topic_id: int  # now


_MOVES = select(*((topic_moves if name in topic_moves.c else entries).c[name] for name in Move._fields))


def add_move(
    db: Connection, user_id: int, entry_id: int, from_topic_id: int, to_topic_id: int | None, now: datetime
) -> int:
    row = insert(topic_moves).values(
        user_id=user_id, entry_id=entry_id, from_topic_id=from_topic_id, to_topic_id=to_topic_id, made_at=now
    )
    move_id: int = db.execute(row.returning(topic_moves.c.id)).scalar_one()
    return move_id


def list_moves(db: Connection, user_id: int) -> list[Move]:
    """Oldest first."""
    own = _MOVES.join_from(topic_moves, entries).where(topic_moves.c.user_id == user_id)
    return list(map(Move._make, db.execute(own.order_by(topic_moves.c.id))))


def delete_move(db: Connection, move: Move) -> None:
    db.execute(delete(topic_moves).where(topic_moves.c.id == move.id))
