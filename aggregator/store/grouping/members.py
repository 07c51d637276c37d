"""The queue of entries to place in stories, and the entries around them."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions


class Member(NamedTuple):
    id: int
    item_id: int
    story_id: int
    subscription_id: int
    held: bool
    read_at: datetime | None
    muted: bool
    grouping: str  # its subscription's FeedGrouping


_MEMBERS = select(*entries.c[Member._fields[:-1]], subscriptions.c.grouping).join_from(entries, subscriptions)
_IS_SCORED = select(items.c.scored).where(items.c.id == entries.c.item_id).scalar_subquery()


def users_with_unlinked(db: Connection) -> list[int]:
    return list(db.scalars(select(entries.c.user_id).where(~entries.c.linked).distinct()))


def unplaced_entries(db: Connection, user_id: int, up_to: int, limit: int) -> list[int]:
    """The latest arrivals among those whose items have been scored."""
    waiting = select(entries.c.id).where(entries.c.user_id == user_id, ~entries.c.linked, _IS_SCORED)
    return list(db.scalars(waiting.where(entries.c.id <= up_to).order_by(entries.c.id.desc()).limit(limit)))


def queue_items_for_forming(db: Connection, item_ids: Iterable[int]) -> None:
    for batch in id_batches(item_ids):
        db.execute(update(entries).where(entries.c.item_id.in_(batch), entries.c.linked).values(linked=False))


def mark_placed(db: Connection, entry_ids: Iterable[int]) -> None:
    for batch in id_batches(entry_ids):
        db.execute(update(entries).where(entries.c.id.in_(batch)).values(linked=True, held=True))


def keep_read(db: Connection, entry_ids: Iterable[int]) -> None:
    """Each alone: the reader has not opened it, so it must not silence a story that it joins."""
    for batch in id_batches(entry_ids):
        db.execute(update(entries).where(entries.c.id.in_(batch)).values(skipped=True))


def members_by_id(db: Connection, user_id: int, entry_ids: Iterable[int]) -> list[Member]:
    return _members(db, user_id, entries.c.id, entry_ids)


def members_by_item(db: Connection, user_id: int, item_ids: Iterable[int]) -> list[Member]:
    return _members(db, user_id, entries.c.item_id, item_ids)


def members_by_story(db: Connection, user_id: int, story_ids: Iterable[int]) -> list[Member]:
    return _members(db, user_id, entries.c.story_id, story_ids)


def _members(db: Connection, user_id: int, column: ColumnElement[int], values: Iterable[int]) -> list[Member]:
    chosen = _MEMBERS.where(column.in_(bindparam("ids", expanding=True)), owned_by(user_id))
    return [Member._make(row) for batch in id_batches(values) for row in db.execute(chosen, {"ids": batch})]
