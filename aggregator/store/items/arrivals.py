"""Who is to get a feed's items, and what they have just been given."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.stories import ENTRIES, Entry
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.imported import imported_entries
from aggregator.store.tables.items import items
from aggregator.store.tables.moves import moved_feeds
from aggregator.store.tables.rules import rules
from aggregator.store.tables.subscriptions import subscriptions

_FOLLOWERS = select(subscriptions.c.user_id, subscriptions.c.id).where(
    subscriptions.c.feed_id == bindparam("feed"), ~subscriptions.c.removed, ~subscriptions.c.paused
)
_RECENT = (
    select(items.c.id, items.c.published_at, items.c.url, items.c.title)
    .where(items.c.feed_id == bindparam("feed"))
    .order_by(items.c.published_at.desc())
    .limit(bindparam("newest"))
    .subquery()
)
_MISSED = select(_RECENT).where(
    ~exists().where(entries.c.item_id == _RECENT.c.id, entries.c.user_id == bindparam("user"))
)
_FROM_EARLIER_ADDRESSES = (
    select(items.c.url, items.c.title)
    .join_from(subscriptions, entries, entries.c.subscription_id == subscriptions.c.id)
    .join(items)
    .where(subscriptions.c.user_id == bindparam("user"), subscriptions.c.feed_id == bindparam("feed"))
    .where(items.c.feed_id != bindparam("feed"))
)
_WITH_RULES_OR_IMPORTS = select(subscriptions.c.user_id).where(
    subscriptions.c.feed_id == bindparam("feed"),
    exists().where(rules.c.user_id == subscriptions.c.user_id)
    | exists().where(imported_entries.c.user_id == subscriptions.c.user_id)
    | exists().where(moved_feeds.c.subscription_id == subscriptions.c.id),
)


def followers(db: Connection, feed_id: int) -> list[tuple[int, int]]:
    """As (user, subscription), less those who have paused it."""
    return [(user_id, key) for user_id, key in db.execute(_FOLLOWERS, {"feed": feed_id})]


def missed_items(db: Connection, user_id: int, feed_id: int, among_newest: int) -> dict[int, datetime]:
    """The dates, by id, of the items that the user has not had, at this address or an earlier one."""
    whose = {"user": user_id, "feed": feed_id}
    missed = db.execute(_MISSED, whose | {"newest": among_newest}).all()
    had = set(map(tuple, db.execute(_FROM_EARLIER_ADDRESSES, whose))) if missed else set()
    return {item.id: item.published_at for item in missed if (item.url, item.title) not in had}


def users_with_rules_or_imports(db: Connection, feed_id: int) -> Sequence[int]:
    return db.scalars(_WITH_RULES_OR_IMPORTS, {"feed": feed_id}).all()


def entries_delivered(db: Connection, user_id: int, item_ids: Iterable[int], at: datetime) -> list[Entry]:
    delivered = ENTRIES.where(owned_by(user_id), entries.c.arrived_at == at)
    return [
        Entry._make(row)
        for batch in id_batches(item_ids)
        for row in db.execute(delivered.where(entries.c.item_id.in_(batch)))
    ]
