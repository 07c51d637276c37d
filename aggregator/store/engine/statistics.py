"""Counts over the whole installation."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.users import users


class Statistics(NamedTuple):
    users: int
    feeds: int
    feeds_failing: int
    feeds_due: int
    items: int
    items_unscored: int
    entries_ungrouped: int


def statistics(db: Connection, now: datetime) -> Statistics:
    def count(table: Table, *conditions: ColumnElement[bool]) -> int:
        return db.scalar(select(func.count()).select_from(table).where(*conditions)) or 0

    polled = exists().where(
        subscriptions.c.feed_id == feeds.c.id, ~subscriptions.c.paused, ~subscriptions.c.removed
    )
    return Statistics(
        users=count(users),
        feeds=count(feeds, polled),
        feeds_failing=count(feeds, polled, feeds.c.error.is_not(None)),
        feeds_due=count(feeds, polled, ~feeds.c.retired, feeds.c.next_poll_at <= now),
        items=count(items),
        items_unscored=count(items, ~items.c.scored),
        entries_ungrouped=count(entries, ~entries.c.linked),
    )
