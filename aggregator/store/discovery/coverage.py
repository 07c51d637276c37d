"""Which stories and items a user's feeds carried, and when."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from aggregator.store.tables.entries import IS_LEAD, entries, owned_by
from aggregator.store.tables.items import items


def first_reports(db: Connection, user_id: int, span: timedelta) -> list[tuple[int, int, datetime]]:
    """A story, a subscription and its first report, for the `span` that ends with the latest story."""
    latest = db.scalar(select(func.max(entries.c.story_at)).where(entries.c.user_id == user_id, IS_LEAD))
    if latest is None:
        return []
    carried = select(entries.c.story_id, entries.c.subscription_id, func.min(entries.c.published_at))
    carried = carried.where(entries.c.user_id == user_id, entries.c.story_at >= latest - span)
    rows = db.execute(carried.group_by(entries.c.story_id, entries.c.subscription_id))
    return [(story_id, subscription_id, at) for story_id, subscription_id, at in rows]


def stories_of_items(
    db: Connection, user_id: int, start: datetime, end: datetime, limit: int
) -> dict[int, int]:
    """The story of each of the user's items that was published in the period, newest first."""
    found = select(entries.c.item_id, entries.c.story_id).where(
        entries.c.user_id == user_id, entries.c.published_at.between(start, end)
    )
    rows = db.execute(found.order_by(entries.c.published_at.desc()).limit(limit))
    return dict(rows.all())


def entries_of_items(db: Connection, user_id: int, item_ids: Collection[int]) -> list[int]:
    held = select(entries.c.id).where(entries.c.item_id.in_(item_ids), owned_by(user_id))
    return list(db.scalars(held))


def latest_addresses(db: Connection, feed_id: int, limit: int) -> list[str]:
    latest = select(items.c.url).filter_by(feed_id=feed_id).order_by(items.c.published_at.desc())
    return list(db.scalars(latest.limit(limit)))
