"""Removing what has been read and is old."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, select

from aggregator.store.feeds.feeds import delete_feed_if_unused
from aggregator.store.feeds.subscribing import HOLDS_NOTHING
from aggregator.store.items.entries import remove_entries
from aggregator.store.items.items import delete_unheld_items
from aggregator.store.tables.entries import entries, entry_tags
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions

BATCH = 300


class Pruned(NamedTuple):
    removed: int
    resume_after: int | None  # None when there is no more to look at


def prune_stories(db: Connection, user_id: int, cutoff: datetime, after: int) -> Pruned:
    """Remove a batch of a user's stories. A story goes whole or not at all, so its id and state hold."""
    founders = db.execute(
        select(entries.c.id, entries.c.arrived_at)
        .where(entries.c.user_id == user_id, entries.c.id > after, entries.c.id == entries.c.story_id)
        .order_by(entries.c.id)
        .limit(BATCH)
    ).all()
    old = [story_id for story_id, arrived_at in founders if arrived_at < cutoff]
    worth_keeping = (
        entries.c.story_unread
        | entries.c.starred_at.is_not(None)
        | (entries.c.arrived_at >= cutoff)
        | exists().where(entry_tags.c.entry_id == entries.c.id)
    )
    kept = set(db.scalars(select(entries.c.story_id).where(entries.c.story_id.in_(old), worth_keeping)))
    expired = db.scalars(select(entries.c.id).where(entries.c.story_id.in_(set(old) - kept))).all()
    remove_entries(db, user_id, expired)
    # Ids grow with arrival, so a batch with nothing old is the end of the old ones.
    return Pruned(len(expired), founders[-1].id if old else None)


def prune_items(db: Connection, cutoff: datetime, after: int) -> Pruned:
    """Delete a batch of old items that no user holds any more, with their index entries."""
    batch = db.execute(
        select(items.c.id, items.c.arrived_at).where(items.c.id > after).order_by(items.c.id).limit(BATCH)
    ).all()
    old = [item_id for item_id, arrived_at in batch if arrived_at < cutoff]
    return Pruned(delete_unheld_items(db, old), batch[-1].id if old else None)


def prune_abandoned_feeds(db: Connection) -> None:
    """Finish removing feeds that were kept for rules, stars or tags which have since gone."""
    db.execute(delete(subscriptions).where(subscriptions.c.removed, HOLDS_NOTHING))
    followed = exists().where(subscriptions.c.feed_id == feeds.c.id)
    for feed_id in db.scalars(select(feeds.c.id).where(~followed)).all():
        delete_feed_if_unused(db, feed_id)
