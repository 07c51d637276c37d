"""Feeds themselves: one for each address and owner, however many users follow it."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists, insert, select

from aggregator.store.items.items import delete_unheld_items
from aggregator.store.tables.feeds import SHARED, feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions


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


def is_shared_and_working(db: Connection, url: str) -> bool:
    """On a public address, so that anyone may join it."""
    shared = select(feeds.c.id).filter_by(url=url, owner_id=SHARED, is_private=False)
    return db.scalar(shared.where(feeds.c.succeeded_at.is_not(None))) is not None


def newest_item_date(db: Connection, feed_id: int) -> datetime | None:
    newest: datetime | None = db.scalar(select(feeds.c.last_item_at).where(feeds.c.id == feed_id))
    return newest


def has_other_followers(db: Connection, feed_id: int, user_id: int) -> bool:
    others = exists().where(subscriptions.c.feed_id == feed_id, subscriptions.c.user_id != user_id)
    return bool(db.scalar(select(others)))


def delete_feed_if_unused(db: Connection, feed_id: int) -> None:
    if db.scalar(select(exists().where(subscriptions.c.feed_id == feed_id))):
        return
    of_feed = items.c.feed_id == feed_id
    delete_unheld_items(db, db.scalars(select(items.c.id).where(of_feed)).all())
    # A user who has since moved to a feed of their own may still hold some of its items.
    db.execute(delete(feeds).where(feeds.c.id == feed_id, ~exists().where(of_feed)))
