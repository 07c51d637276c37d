"""Unread stories that have grown old."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, exists, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.settle import settle
from aggregator.store.tables.entries import IN_UNREAD_STORY, entries, owned_by
from aggregator.store.tables.subscriptions import subscriptions


def old_unread(
    db: Connection,
    user_id: int,
    published_before: datetime,
    arrived_before: datetime,
    limit: int | None = None,
) -> Sequence[int]:
    """The stories whose every report is that old, and has no star."""
    member = entries.alias()
    spared = exists().where(
        member.c.story_id == entries.c.story_id,
        member.c.starred_at.is_not(None) | (member.c.arrived_at > arrived_before),
    )
    own = entries.c.subscription_id.in_(select(subscriptions.c.id).filter_by(user_id=user_id))
    old = select(entries.c.story_id).where(
        own, IN_UNREAD_STORY, entries.c.story_at < published_before, ~spared
    )
    return db.scalars(old.distinct().limit(limit)).all()


def skip_stories(db: Connection, user_id: int, story_ids: Iterable[int]) -> None:
    """They leave the unread lists without entering the history, and a new report brings one back."""
    for batch in id_batches(story_ids):
        unread = entries.c.story_id.in_(batch), owned_by(user_id), entries.c.read_at.is_(None)
        skipped = update(entries).where(*unread).values(skipped=True)
        settle(db, user_id, set(db.scalars(skipped.returning(entries.c.story_id))))
