"""Writing subscriptions."""

from collections.abc import Sequence

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from aggregator.store.items.entries import queue_for_forming
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import entries, entry_tags
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.rules import rules
from aggregator.store.tables.subscriptions import subscriptions

# Built once: building them for each feed was most of an import's time.
_KNOWN = select(subscriptions.c.id, subscriptions.c.feed_id, subscriptions.c.removed).where(
    subscriptions.c.user_id == bindparam("user"),
    subscriptions.c.feed_id.in_(select(feeds.c.id).where(feeds.c.url == bindparam("url"))),
)
_ADD = insert(subscriptions).returning(subscriptions.c.id)

HOLDS_NOTHING = ~(
    exists().where(entries.c.subscription_id == subscriptions.c.id)
    | exists().where(rules.c.subscription_id == subscriptions.c.id)
)


def subscription_at(db: Connection, user_id: int, url: str) -> Row[int, int, bool] | None:
    """Its `id`, its `feed_id` and whether it is `removed`."""
    return db.execute(_KNOWN, {"user": user_id, "url": url}).first()


def add_subscription(db: Connection, **values: object) -> int:
    return int(db.execute(_ADD, values).scalar_one())


def update_subscription(db: Connection, subscription_id: int, **values: object) -> None:
    db.execute(update(subscriptions).filter_by(id=subscription_id).values(values))


def settle_subscription(db: Connection, user_id: int, subscription_id: int) -> None:
    settle_where(db, user_id, entries.c.subscription_id == subscription_id)


def regroup_subscription(db: Connection, subscription_id: int) -> None:
    queue_for_forming(db, entries.c.subscription_id == subscription_id)


def entries_without_star_or_tag(db: Connection, subscription_id: int) -> Sequence[int]:
    tagged = exists().where(entry_tags.c.entry_id == entries.c.id)
    own = select(entries.c.id).filter_by(subscription_id=subscription_id, starred_at=None)
    return db.scalars(own.where(~tagged)).all()


def remove_subscription(db: Connection, user_id: int, subscription_id: int) -> None:
    """One that still has entries or rules is only marked as removed. Its entries leave the unread counts."""
    db.execute(update(entries).filter_by(subscription_id=subscription_id).values(skipped=True))
    update_subscription(db, subscription_id, removed=True, folder_id=None)
    settle_subscription(db, user_id, subscription_id)
    db.execute(delete(subscriptions).filter_by(id=subscription_id).where(HOLDS_NOTHING))
