"""How much work is still to be done on a user's stories."""

from sqlalchemy import Connection, bindparam, func, select

from aggregator.store.tables.entries import entries

_UNPLACED = select(func.count()).where(entries.c.user_id == bindparam("user"), ~entries.c.linked)


def count_unplaced(db: Connection, user_id: int) -> int:
    return db.scalar(_UNPLACED, {"user": user_id}) or 0
