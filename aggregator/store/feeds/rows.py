"""The one row that stands for a feed's address."""

from datetime import datetime

from sqlalchemy import Connection, insert, select

from aggregator.store.tables.feeds import SHARED, feeds


def feed_at(db: Connection, url: str, owner_id: int, now: datetime) -> int:
    """The feed's id, creating it if need be."""
    found: int | None = db.scalar(select(feeds.c.id).filter_by(url=url, owner_id=owner_id))
    new = insert(feeds).values(url=url, owner_id=owner_id, next_poll_at=now)
    return found or db.execute(new.returning(feeds.c.id)).scalar_one()


def feed_to_join(db: Connection, url: str, user_id: int, now: datetime, *, allow_private: bool) -> int:
    """The shared feed, unless that would give the user items from an address that they may not fetch."""
    shared = db.execute(select(feeds.c.id, feeds.c.is_private).filter_by(url=url, owner_id=SHARED)).first()
    if shared and (allow_private or not shared.is_private):
        return int(shared.id)
    return feed_at(db, url, user_id if shared else SHARED, now)
