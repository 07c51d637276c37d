"""How much work is still to be done on a user's feeds and stories."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, func, select

from aggregator.store.tables.entries import AWAITS_TOPIC, entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions

_UNPLACED = select(func.count()).where(entries.c.user_id == bindparam("user"), ~entries.c.linked)
_AWAITING_TOPICS = select(func.count()).where(entries.c.user_id == bindparam("user"), AWAITS_TOPIC)
_UNFETCHED = (
    select(func.count())
    .select_from(subscriptions.join(feeds))
    .where(
        subscriptions.c.user_id == bindparam("user"),
        ~subscriptions.c.removed,
        ~subscriptions.c.paused,
        feeds.c.polled_at.is_(None),
        feeds.c.next_poll_at <= bindparam("now"),
        ~exists().where(entries.c.subscription_id == subscriptions.c.id),
    )
)


def count_unfetched(db: Connection, user_id: int, now: datetime) -> int:
    """Feeds that have nothing to show until their first poll, which is due."""
    return db.scalar(_UNFETCHED, {"user": user_id, "now": now}) or 0


def count_unplaced(db: Connection, user_id: int) -> int:
    return db.scalar(_UNPLACED, {"user": user_id}) or 0


def count_awaiting_topics(db: Connection, user_id: int) -> int:
    """Entries that are in their stories already."""
    return db.scalar(_AWAITING_TOPICS, {"user": user_id}) or 0
