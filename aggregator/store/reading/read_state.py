"""Read, starred and muted. Ids that are unknown, or another user's, are passed over."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select, update

from aggregator.store.engine.batches import MAX_ID, id_batches
from aggregator.store.reading.settle import settle
from aggregator.store.reading.stories import current_story_ids
from aggregator.store.reading.views import View, listed_by, view_conditions
from aggregator.store.tables.entries import entries, owned_by


def mark_stories_read(
    db: Connection, user_id: int, story_ids: Iterable[int], now: datetime, shown_up_to: int = MAX_ID
) -> int:
    """Returns how many stories changed. Entries past `shown_up_to` came later, and count as late."""
    shown = entries.c.read_at.is_(None) & (entries.c.id <= min(shown_up_to, MAX_ID))
    return _change_stories(db, user_id, story_ids, shown, read_at=now)


def unread_in_view(
    db: Connection, user_id: int, view: View, shown_up_to: int = MAX_ID, before: datetime | None = None
) -> Sequence[int]:
    """The view's unread stories, less those that came after entry `shown_up_to` or are not from `before`."""
    listed = select(entries.c.story_id).where(
        *view_conditions(user_id, view),
        entries.c.story_unread,
        listed_by(view, shown_up_to),
    )
    if before:
        listed = listed.where(entries.c.story_at < before)
    return db.scalars(listed).all()


def mark_stories_unread(db: Connection, user_id: int, story_ids: Iterable[int]) -> int:
    silenced = entries.c.read_at.is_not(None) | entries.c.skipped | entries.c.muted
    return _change_stories(db, user_id, story_ids, silenced, read_at=None, skipped=False, muted=False)


def mute_stories(db: Connection, user_id: int, story_ids: Iterable[int], muted: bool = True) -> int:
    """A muted story stays out of the unread lists whatever joins it."""
    return _change_stories(db, user_id, story_ids, entries.c.muted != muted, muted=muted)


def set_read_time(db: Connection, user_id: int, entry_ids: Iterable[int], read_at: datetime | None) -> None:
    """Of single entries, whatever the rest of their stories say."""
    changed: set[int] = set()
    for batch in id_batches(entry_ids):
        statement = update(entries).where(entries.c.id.in_(batch), owned_by(user_id)).values(read_at=read_at)
        changed.update(db.scalars(statement.returning(entries.c.story_id)))
    settle(db, user_id, changed)


def star_entries(db: Connection, user_id: int, entry_ids: Iterable[int], now: datetime) -> list[int]:
    """Returns those that had no star."""
    starred: list[int] = []
    for batch in id_batches(entry_ids):
        chosen = update(entries).where(entries.c.id.in_(batch), owned_by(user_id))
        starring = chosen.where(entries.c.starred_at.is_(None)).values(starred_at=now)
        starred += db.scalars(starring.returning(entries.c.id))
    return starred


def unstar_entries(db: Connection, user_id: int, entry_ids: Iterable[int]) -> None:
    for batch in id_batches(entry_ids):
        db.execute(update(entries).where(entries.c.id.in_(batch), owned_by(user_id)).values(starred_at=None))


def _change_stories(
    db: Connection, user_id: int, story_ids: Iterable[int], condition: ColumnElement[bool], **values: object
) -> int:
    changed: set[int] = set()
    for batch in id_batches(current_story_ids(db, user_id, story_ids)):
        statement = update(entries).where(entries.c.story_id.in_(batch), condition).values(**values)
        changed.update(db.scalars(statement.returning(entries.c.story_id)))
    settle(db, user_id, changed)
    return len(changed)
