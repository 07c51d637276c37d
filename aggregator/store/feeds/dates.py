"""How recent a feed's stored items are."""

from datetime import datetime

from sqlalchemy import Connection, select

from aggregator.store.tables.feeds import feeds


def newest_item_date(db: Connection, feed_id: int) -> datetime | None:
    newest: datetime | None = db.scalar(select(feeds.c.last_item_at).where(feeds.c.id == feed_id))
    return newest
