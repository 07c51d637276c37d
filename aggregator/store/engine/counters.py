"""Ids for items and entries, which grow with arrival and are never reused."""

from sqlalchemy import Connection, Table, text

from aggregator.store.engine.shares import shared_turn

_ADVANCE = (
    "INSERT INTO counters (name, value) VALUES (:name, :count) "
    "ON CONFLICT (name) DO UPDATE SET value = counters.value + :count RETURNING value"
)
_IN_TURN = text(_ADVANCE)
# It need not wait for the disk: the log is written in order, and the ids' own commit comes later.
_AT_ONCE = text(f"{_ADVANCE}, set_config('synchronous_commit', 'off', true)")


def take_ids(db: Connection, table: Table, count: int) -> range:
    """One writer at a time gives a user entries, so each user's ids become visible in order.

    Items' ids may not. Only a write that has the database to itself knows that no lower one is to come.
    """
    turn, values = shared_turn(db), {"name": table.name, "count": count}
    last: int = (turn.aside.execute(_AT_ONCE, values) if turn else db.execute(_IN_TURN, values)).scalar_one()
    return range(last - count + 1, last + 1)
