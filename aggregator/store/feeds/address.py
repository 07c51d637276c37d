"""Pointing a subscription at another address, for a feed that moved and left no redirect."""

from datetime import datetime

from sqlalchemy import Connection, exists, select, update

from aggregator.errors import InputError
from aggregator.store.accounts.users import User
from aggregator.store.feeds.rows import feed_at, feed_to_join
from aggregator.store.feeds.subscriptions import get_subscription
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions


def change_address(
    db: Connection, user: User, subscription_id: int, url: str, now: datetime, *, keep_access: bool
) -> None:
    """The subscription keeps its entries, settings and rules. Other users are not moved."""
    old = get_subscription(db, user.id, subscription_id)
    if url == old.url:
        return
    own = select(subscriptions.c.id).join(feeds).where(subscriptions.c.user_id == user.id)
    if db.scalar(own.where(feeds.c.url == url)):
        raise InputError("You already have a feed at that address.")
    access = db.scalar(select(feeds.c.access).filter_by(id=old.feed_id)) if keep_access else None
    followed_by_others = exists().where(subscriptions.c.feed_id == old.feed_id, subscriptions.c.id != old.id)
    address_taken = exists().where(feeds.c.url == url, feeds.c.owner_id == user.id)
    changes: dict[str, object] = {"next_poll_at": now, "retired": False}
    if db.scalar(select(followed_by_others | address_taken)):
        if access:
            feed_id = feed_at(db, url, user.id, now)
        else:
            feed_id = feed_to_join(db, url, user.id, now, allow_private=user.is_admin)
        db.execute(update(subscriptions).filter_by(id=old.id).values(feed_id=feed_id))
        changes |= {"access": access} | ({"allow_private": True} if user.is_admin else {})
    else:
        # In place, so that known items do not come again. The feed becomes this user's own,
        # since whoever follows the new address later must not be given the old one's items.
        feed_id = old.feed_id
        changes |= {"url": url, "owner_id": user.id, "access": access, "allow_private": user.is_admin}
        changes |= {"etag": "", "last_modified": "", "is_private": False, "retry_at": None}
        changes |= {"error": None, "failures": 0}
    db.execute(update(feeds).filter_by(id=feed_id).values(changes))
