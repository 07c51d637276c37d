"""Entries as sync apps see them.

Apps know nothing of stories, so of an unread story just one entry, its sync lead, is unread. It is
the story's lead when an app first hears of it, and stays so as the story grows: an app that asks
only for new arrivals would never fetch an older entry that took over, and would lose the story.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    case,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.read_state import mark_stories_read, mark_stories_unread, mute_stories
from aggregator.store.reading.settle import settle
from aggregator.store.reading.stories import current_story_ids
from aggregator.store.tables.entries import AWAITS_TOPIC, IN_UNREAD_STORY, entries, entry_tags, owned_by
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.sync import sync_leads

# Stands for all the feeds that the user holds entries of but does not follow. Some apps have 32-bit ids.
LEFT_FEEDS = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Label:
    """The entries that have a tag, or are in the folder of the same name."""

    tag: str
    subscription_ids: Collection[int]
    keep: bool


@dataclass(frozen=True, slots=True)
class Stream:
    """A selection of one user's entries. None is no restriction."""

    user_id: int
    every_item: bool
    subscription_ids: Collection[int] | None = None
    labels: tuple[Label, ...] = ()
    entry_ids: Collection[int] | None = None
    excluded_ids: Collection[int] = ()
    unread: bool | None = None
    starred: bool | None = None
    arrived_from: datetime | None = None
    arrived_before: datetime | None = None
    above_id: int | None = None
    below_id: int | None = None


def _is_open(entry: FromClause) -> ColumnElement[bool]:
    return entry.c.read_at.is_(None) & ~entry.c.skipped & ~entry.c.hidden


_FEED_IN_APPS = case((subscriptions.c.removed, LEFT_FEEDS), else_=subscriptions.c.id)
_member = entries.alias("member")
_SYNC_LEAD = (
    select(_member.c.id)
    .outerjoin(sync_leads, sync_leads.c.entry_id == _member.c.id)
    .where(_member.c.story_id == entries.c.story_id, _is_open(_member))
    .order_by(sync_leads.c.entry_id.nulls_last(), _member.c.heads.desc(), _member.c.id)
    .limit(1)
    .correlate(entries)
    .scalar_subquery()
)
_LEADS_UNREAD_STORY = IN_UNREAD_STORY & _is_open(entries) & (entries.c.id == _SYNC_LEAD)
_UNREAD_ITEM = _is_open(entries) & ~exists().where(_member.c.story_id == entries.c.story_id, _member.c.muted)


def _is_unread(every_item: bool) -> ColumnElement[bool]:
    return _UNREAD_ITEM if every_item else _LEADS_UNREAD_STORY


def _conditions(stream: Stream) -> list[ColumnElement[bool]]:
    is_starred = entries.c.starred_at.is_not(None)
    listed = ~entries.c.hidden | is_starred
    found: list[ColumnElement[bool]] = []
    for label in stream.labels:
        tagged = entries.c.id.in_(
            select(entry_tags.c.entry_id).filter_by(user_id=stream.user_id, tag=label.tag)
        )
        labelled = (
            tagged | entries.c.subscription_id.in_(label.subscription_ids)
            if label.subscription_ids
            else tagged
        )
        found.append(labelled if label.keep else ~labelled)
        listed |= tagged
    found.append(listed)
    if stream.excluded_ids:
        found.append(entries.c.id.not_in(stream.excluded_ids))
    if stream.entry_ids is not None:
        found += [entries.c.id.in_(stream.entry_ids), owned_by(stream.user_id)]
    if stream.subscription_ids is not None or (stream.unread and not stream.every_item):
        # Going by subscription reaches the indexes of one feed's entries and of unread ones.
        own = select(subscriptions.c.id).where(subscriptions.c.user_id == stream.user_id)
        if stream.subscription_ids is not None:
            own = own.where(_FEED_IN_APPS.in_(stream.subscription_ids))
        found.append(entries.c.subscription_id.in_(own))
    elif stream.entry_ids is None:
        found.append(entries.c.user_id == stream.user_id)
    if stream.unread is not None:
        found.append(_is_unread(stream.every_item) if stream.unread else ~_is_unread(stream.every_item))
    if stream.starred is not None:
        found.append(is_starred if stream.starred else ~is_starred)
    if stream.arrived_from:
        found.append(entries.c.arrived_at >= stream.arrived_from)
    if stream.arrived_before:
        found.append(entries.c.arrived_at < stream.arrived_before)
    if stream.above_id is not None:
        found.append(entries.c.id > stream.above_id)
    if stream.below_id is not None:
        found.append(entries.c.id < stream.below_id)
    return found


def stream_ids(
    db: Connection, stream: Stream, limit: int | None = None, oldest_first: bool = True
) -> list[int]:
    order = entries.c.id if oldest_first else entries.c.id.desc()
    return list(db.scalars(select(entries.c.id).where(*_conditions(stream)).order_by(order).limit(limit)))


def count_entries(db: Connection, user_id: int) -> int:
    return db.scalar(select(func.count()).select_from(entries).where(entries.c.user_id == user_id)) or 0


def left_subscriptions(db: Connection, user_id: int) -> set[int]:
    """Those that are kept only for their starred and tagged entries."""
    holds_entries = exists().where(entries.c.subscription_id == subscriptions.c.id)
    return set(
        db.scalars(select(subscriptions.c.id).filter_by(user_id=user_id, removed=True).where(holds_entries))
    )


def unread_counts(db: Connection, stream: Stream) -> dict[int, tuple[int, datetime]]:
    """By feed: how many entries are unread, and when the newest of them arrived."""
    statement = (
        select(entries.c.subscription_id, func.count(), func.max(entries.c.arrived_at))
        .where(*_conditions(replace(stream, unread=True)))
        .group_by(entries.c.subscription_id)
    )
    counts = {key: (count, newest) for key, count, newest in db.execute(statement)}
    if left := [counts.pop(key) for key in left_subscriptions(db, stream.user_id) & counts.keys()]:
        counts[LEFT_FEEDS] = sum(count for count, _ in left), max(newest for _, newest in left)
    return counts


def unread_among(db: Connection, entry_ids: Iterable[int], every_item: bool) -> set[int]:
    return _among(db, entry_ids, select(entries.c.id).where(_is_unread(every_item)))


def unpinned_among(db: Connection, entry_ids: Iterable[int]) -> set[int]:
    return _among(
        db, entry_ids, select(entries.c.id).where(~exists().where(sync_leads.c.entry_id == entries.c.id))
    )


def pin_leads(db: Connection, entry_ids: Iterable[int]) -> None:
    """Record that an app has these entries as unread."""
    if new := unpinned_among(db, entry_ids):
        db.execute(insert(sync_leads), [{"entry_id": each} for each in new])


def story_leads(db: Connection, story_ids: Iterable[int]) -> dict[int, int]:
    """By story, the entry that stands for it in apps, whether or not it has been read since."""
    members = (
        select(entries.c.story_id, entries.c.id)
        .outerjoin(sync_leads, sync_leads.c.entry_id == entries.c.id)
        .where(~entries.c.hidden)
        .order_by((IN_UNREAD_STORY & _is_open(entries)).desc(), sync_leads.c.entry_id.nulls_last())
        .order_by(entries.c.heads.desc(), entries.c.id)
    )
    leads: dict[int, int] = {}
    for batch in id_batches(story_ids):
        for story_id, entry_id in db.execute(members.where(entries.c.story_id.in_(batch))):
            leads.setdefault(story_id, entry_id)
    return leads


def newest_awaiting_topic(db: Connection, user_id: int) -> datetime | None:
    """When the latest story that still awaits its topic last gained an entry."""
    waiting = select(entries.c.arrived_at).where(entries.c.user_id == user_id, AWAITS_TOPIC)
    arrived_at: datetime | None = db.scalar(
        waiting.order_by(entries.c.story_at.desc(), entries.c.id.desc()).limit(1)
    )
    return arrived_at


def newest_ungrouped(db: Connection, user_id: int) -> datetime | None:
    """When the last entry that still awaits grouping arrived."""
    waiting = select(entries.c.arrived_at).where(entries.c.user_id == user_id, ~entries.c.linked)
    arrived_at: datetime | None = db.scalar(waiting.order_by(entries.c.id.desc()).limit(1))
    return arrived_at


def mark_read(db: Connection, stream: Stream, entry_ids: Iterable[int], now: datetime) -> None:
    if not stream.every_item:
        mark_stories_read(db, stream.user_id, entry_ids, now)
        return
    not_read = _among(db, entry_ids, select(entries.c.id).where(entries.c.read_at.is_(None)))
    _change_entries(db, stream.user_id, not_read, read_at=now)


def mark_unread(db: Connection, stream: Stream, entry_ids: Collection[int]) -> None:
    stories = current_story_ids(db, stream.user_id, entry_ids)
    if stream.every_item:
        mute_stories(db, stream.user_id, stories, muted=False)
        _change_entries(db, stream.user_id, entry_ids, read_at=None, skipped=False)
        return
    mark_stories_unread(db, stream.user_id, stories)
    # The very item that the reader marked is the one that must come back unread.
    for batch in id_batches(stories):
        members = select(entries.c.id).where(entries.c.story_id.in_(batch))
        db.execute(delete(sync_leads).where(sync_leads.c.entry_id.in_(members)))
    pin_leads(db, _owned(db, stream.user_id, entry_ids))


def mark_stream_read(db: Connection, stream: Stream, now: datetime) -> None:
    """Only what the app lists as unread there: a story that another feed leads has not been seen."""
    mark_read(db, stream, stream_ids(db, replace(stream, unread=True)), now)


def _change_entries(db: Connection, user_id: int, entry_ids: Iterable[int], **values: object) -> None:
    stories: set[int] = set()
    for batch in id_batches(_owned(db, user_id, entry_ids)):
        statement = update(entries).where(entries.c.id.in_(batch)).values(**values)
        stories.update(db.scalars(statement.returning(entries.c.story_id)))
    settle(db, user_id, stories)


def _owned(db: Connection, user_id: int, entry_ids: Iterable[int]) -> set[int]:
    return _among(db, entry_ids, select(entries.c.id).where(owned_by(user_id)))


def _among(db: Connection, entry_ids: Iterable[int], ids: Select[int]) -> set[int]:
    return {
        each for batch in id_batches(entry_ids) for each in db.scalars(ids.where(entries.c.id.in_(batch)))
    }
