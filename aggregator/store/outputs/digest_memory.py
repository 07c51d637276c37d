"""Which stories a digest may still carry."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Connection, exists, func, insert, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.outputs.digests import NO_FOLDER
from aggregator.store.tables.digests import digest_entries
from aggregator.store.tables.entries import entries
from aggregator.store.tables.subscriptions import subscriptions

_MEMBER = entries.alias()
_IN_SAME_STORY = _MEMBER.c.story_id == entries.c.story_id
_STORY_WAS_SENT = exists().where(_IN_SAME_STORY, digest_entries.c.entry_id == _MEMBER.c.id)
_STORY_WAS_READ = exists().where(_IN_SAME_STORY, _MEMBER.c.read_at.is_not(None))


def unsent_story_ids(
    db: Connection, user_id: int, after: int, up_to: int, folder_ids: Collection[int]
) -> list[int]:
    """Stories never sent or read that gained an entry in that span of ids, the latest first."""
    followed = select(subscriptions.c.id).filter_by(user_id=user_id, removed=False)
    if folder_ids:
        followed = followed.where(func.coalesce(subscriptions.c.folder_id, NO_FOLDER).in_(folder_ids))
    query = select(entries.c.story_id, entries.c.story_at).where(
        _arrived(user_id, after, up_to),
        (entries.c.subscription_id + 0).in_(followed),  # the sum keeps SQLite on the span of ids
        entries.c.story_unread,
        ~entries.c.hidden,
        ~entries.c.skipped,
        ~entries.c.imported,
        ~_STORY_WAS_SENT,
        ~_STORY_WAS_READ,
    )
    if not folder_ids:
        query = query.where(~entries.c.story_aside)
    return list(db.scalars(query.distinct().order_by(entries.c.story_at.desc(), entries.c.story_id.desc())))


def in_topics_sent_before(db: Connection, story_ids: Collection[int]) -> set[int]:
    """The topics of these stories that have a story which was sent."""
    was_sent = exists().where(
        _MEMBER.c.topic_id == entries.c.topic_id, digest_entries.c.entry_id == _MEMBER.c.id
    )
    return set(db.scalars(select(entries.c.topic_id).where(entries.c.id.in_(story_ids), was_sent)))


def remember_sent(db: Connection, user_id: int, entry_ids: Iterable[int], after: int, up_to: int) -> None:
    """Also remembers the span's late reports of earlier stories, which may outlive the entries sent."""
    _remember(db, _arrived(user_id, after, up_to) & _STORY_WAS_SENT)
    for batch in id_batches(entry_ids):
        _remember(db, entries.c.id.in_(batch))


def _arrived(user_id: int, after: int, up_to: int) -> ColumnElement[bool]:
    return (entries.c.user_id == user_id) & entries.c.id.between(after + 1, up_to)


def _remember(db: Connection, condition: ColumnElement[bool]) -> None:
    known = exists().where(digest_entries.c.entry_id == entries.c.id)
    db.execute(
        insert(digest_entries).from_select(["entry_id"], select(entries.c.id).where(condition, ~known))
    )
