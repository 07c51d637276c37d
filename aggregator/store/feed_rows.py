"""The one row that stands for a feed's address."""

from datetime import datetime

from sqlalchemy import Connection, insert, select

from aggregator.store.tables.feeds import feeds


def feed_at(db: Connection, url: str, owner_id: int, now: datetime) -> int:
    """The feed's id, creating it if need be."""
    found: int | None = db.scalar(select(feeds.c.id).filter_by(url=url, owner_id=owner_id))
    new = insert(feeds).values(url=url, owner_id=owner_id, next_poll_at=now)
    return found or db.execute(new.returning(feeds.c.id)).scalar_one()
