"""Stored times that only a clock that ran ahead could have set."""

from datetime import datetime, timedelta

from sqlalchemy import Column, Connection, exists, select, update

from aggregator.clock import CLOCK_SLACK
from aggregator.store.tables.digests import digest_outbox, digests
from aggregator.store.tables.discovery import site_visitors, site_visits
from aggregator.store.tables.icons import feed_icons
from aggregator.store.tables.mailboxes import mailboxes
from aggregator.store.tables.moves import moved_feeds
from aggregator.store.tables.outputs import output_feeds, webhook_calls, webhooks
from aggregator.store.tables.pages import page_cache, page_pauses
from aggregator.store.tables.users import sessions

# The most days ahead that each is ever set. Feeds, holds, leases and digests have rules of their own.
DAYS_AHEAD = {
    digest_outbox.c.retry_at: 1,
    webhook_calls.c.due_at: 7,
    webhooks.c.held_until: 7,
    webhooks.c.failed_at: 0,
    site_visitors.c.due_at: 1,
    site_visits.c.visited_at: 0,
    feed_icons.c.next_check_at: 30,
    mailboxes.c.next_check_at: 30,
    moved_feeds.c.seen_until: 0,
    page_cache.c.expires_at: 7,
    page_pauses.c.until: 1,
    output_feeds.c.changed_at: 0,
    sessions.c.used_at: 0,
}
_DAYS_TO_NEXT_DIGEST = 8


def columns_ahead(db: Connection, now: datetime) -> list[Column[datetime]]:
    return [
        column
        for column, days in DAYS_AHEAD.items()
        if db.scalar(select(exists().where(column > _latest(now, days))))
    ]


def bring_back(db: Connection, column: Column[datetime], now: datetime) -> None:
    db.execute(update(column.table).where(column > _latest(now, DAYS_AHEAD[column])).values({column: now}))


def users_with_digests_ahead(db: Connection, now: datetime) -> list[int]:
    ahead = (digests.c.served_at > _latest(now, 0)) | (digests.c.due_at > _latest(now, _DAYS_TO_NEXT_DIGEST))
    return list(db.scalars(select(digests.c.user_id).where(ahead)))


def _latest(now: datetime, days: int) -> datetime:
    return now + timedelta(days=days) + CLOCK_SLACK
