"""Unread reports and what surrounds them. No query here grows with the archive."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import (
    BigInteger,
    Connection,
    ScalarSelect,
    bindparam,
    case,
    func,
    select,
    type_coerce,
)

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import IN_UNREAD_STORY, entries, owned_by
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.values.briefing import Report

_REPORTS = (
    select(*entries.c["id", "story_id", "topic_id", "subscription_id"])
    .add_columns(type_coerce(entries.c.published_at, BigInteger), entries.c.is_copy)
    .add_columns(entries.c.topic_centrality, items.c.title, items.c.url)
    .join_from(entries, items)
    .where(IN_UNREAD_STORY, ~entries.c.hidden)
)
_LATEST_OF_FEED = (
    _REPORTS.where(entries.c.subscription_id == bindparam("feed"))
    .order_by(entries.c.story_at.desc(), entries.c.story_id.desc())
    .limit(bindparam("limit"))
)
_LAST_READ, _LAST_STARRED = (
    select(func.max(time)).where(entries.c.user_id == bindparam("user"), time.is_not(None))
    for time in entries.c["read_at", "starred_at"]
)


def unread_of_feeds(db: Connection, subscription_ids: Iterable[int], with_aside: bool) -> list[Report]:
    """`with_aside` includes the stories that busy feeds keep out of Unread."""
    reports = _REPORTS if with_aside else _REPORTS.where(~entries.c.story_aside)
    return [
        Report._make(row)
        for batch in id_batches(subscription_ids)
        for row in db.execute(reports.where(entries.c.subscription_id.in_(batch)))
    ]


def latest_unread_of_feed(db: Connection, subscription_id: int, limit: int, with_aside: bool) -> list[Report]:
    latest = _LATEST_OF_FEED if with_aside else _LATEST_OF_FEED.where(~entries.c.story_aside)
    return list(map(Report._make, db.execute(latest, {"feed": subscription_id, "limit": limit})))


def still_unread(db: Connection, user_id: int, story_ids: Iterable[int]) -> dict[int, int]:
    """For each of these ids, past or present, whose story is unread: the id that it has now."""
    unread = select(entries.c.id, entries.c.story_id).where(owned_by(user_id), entries.c.story_unread)
    found = (db.execute(unread.where(entries.c.id.in_(batch))) for batch in id_batches(story_ids))
    return {key: story_id for rows in found for key, story_id in rows}


def any_dealt_with(db: Connection, user_id: int, entry_ids: Iterable[int]) -> bool:
    """Of entries whose stories are no longer unread: whether any did not just expire."""
    by_hand = entries.c.read_at.is_not(None) | entries.c.muted | ~entries.c.skipped
    first = select(entries.c.id).where(owned_by(user_id), by_hand).limit(1)
    return any(db.scalar(first.where(entries.c.id.in_(batch))) for batch in id_batches(entry_ids))


def read_up_to(db: Connection, topic_ids: Iterable[int]) -> dict[int, int]:
    """For each of these topics that has read entries, the one of them that arrived last."""
    # Asked for inside the aggregate, so that SQLite goes by the topic's index and not by what was read.
    last = func.max(case((entries.c.read_at.is_not(None), entries.c.id)))
    topics = select(entries.c.topic_id, last).group_by(entries.c.topic_id)
    found = (db.execute(topics.where(entries.c.topic_id.in_(batch))) for batch in id_batches(topic_ids))
    return {key: entry_id for rows in found for key, entry_id in rows if entry_id}


def recent_spans(db: Connection, user_id: int, count: int) -> dict[int, tuple[datetime, datetime | None]]:
    """By subscription, the times of its latest entry and of the one `count` before it, if there is one."""

    def time_of(place: int) -> ScalarSelect[datetime]:
        own = select(entries.c.story_at).where(entries.c.subscription_id == subscriptions.c.id)
        return own.order_by(entries.c.story_at.desc()).limit(1).offset(place).scalar_subquery()

    spans = select(subscriptions.c.id, time_of(0), time_of(count)).where(subscriptions.c.user_id == user_id)
    return {key: (latest, earlier) for key, latest, earlier in db.execute(spans) if latest}


def last_read_at(db: Connection, user_id: int) -> datetime | None:
    read_at: datetime | None = db.scalar(_LAST_READ, {"user": user_id})
    return read_at


def last_starred_at(db: Connection, user_id: int) -> datetime | None:
    starred_at: datetime | None = db.scalar(_LAST_STARRED, {"user": user_id})
    return starred_at
