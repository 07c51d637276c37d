"""How each of a user's feeds is doing."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions

QUIET_AFTER = timedelta(days=60)


class Condition(StrEnum):
    """In the order in which they need attention."""

    RETIRED = "retired"
    FAILING = "failing"
    QUIET = "quiet"
    NEW = "new"  # not polled yet
    PAUSED = "paused"
    HEALTHY = "healthy"


class FeedHealth(NamedTuple):
    subscription_id: int
    feed_id: int
    title: str
    url: str
    condition: Condition
    error: str | None
    failures: int  # in a row
    polled_at: datetime | None
    succeeded_at: datetime | None
    last_item_at: datetime | None
    next_poll_at: datetime | None  # None when paused or retired


def feed_health(db: Connection, user_id: int, now: datetime) -> list[FeedHealth]:
    """Those that need attention first, and then by title."""
    statement = (
        select(
            *subscriptions.c["id", "feed_id", "paused", "created_at"],
            *feeds.c["url", "error", "failures", "retired"],
            *feeds.c["polled_at", "succeeded_at", "last_item_at", "next_poll_at"],
            SOURCE_TITLE.label("title"),
        )
        .join_from(subscriptions, feeds)
        .where(subscriptions.c.user_id == user_id, ~subscriptions.c.removed)
    )
    listed = []
    for row in db.execute(statement):
        signs = {
            Condition.RETIRED: row.retired,
            Condition.PAUSED: row.paused,
            Condition.FAILING: row.error,
            Condition.NEW: row.polled_at is None,
            Condition.QUIET: now - (row.last_item_at or row.created_at) > QUIET_AFTER,
        }
        listed.append(
            FeedHealth(
                subscription_id=row.id,
                feed_id=row.feed_id,
                title=row.title,
                url=row.url,
                condition=next((each for each, shown in signs.items() if shown), Condition.HEALTHY),
                error=row.error,
                failures=row.failures,
                polled_at=row.polled_at,
                succeeded_at=row.succeeded_at,
                last_item_at=row.last_item_at,
                next_poll_at=None if row.retired or row.paused else row.next_poll_at,
            )
        )
    return sorted(listed, key=lambda each: (list(Condition).index(each.condition), each.title.casefold()))
