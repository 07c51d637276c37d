"""The stories that wait to be judged for a topic, and the entries around them."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from sqlalchemy import BigInteger, ColumnElement, Connection, bindparam, func, select, type_coerce, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.base import to_microseconds
from aggregator.store.tables.entries import AWAITS_TOPIC, entries, owned_by
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.topics import item_gists
from aggregator.values import FeedGrouping
from aggregator.values.topics import Member

_IS_GROUPED = subscriptions.c.grouping == FeedGrouping.FULL.value
_MEMBERS = (
    select(entries.c.item_id, entries.c.story_id, entries.c.topic_id, entries.c.subscription_id)
    .add_columns(
        type_coerce(entries.c.published_at, BigInteger), entries.c.topic_centrality, item_gists.c.gist
    )
    .outerjoin_from(entries, item_gists, item_gists.c.item_id == entries.c.item_id)
)


def queue_for_topics(db: Connection, condition: ColumnElement[bool]) -> None:
    db.execute(update(entries).where(condition, entries.c.topic_judged).values(topic_judged=False))


def queue_stories_for_topics(db: Connection, story_ids: Iterable[int]) -> None:
    for batch in id_batches(story_ids):
        queue_for_topics(db, entries.c.story_id.in_(batch))


def queue_items_for_topics(db: Connection, item_ids: Iterable[int]) -> None:
    for batch in id_batches(item_ids):
        queue_for_topics(db, entries.c.item_id.in_(batch))


def users_awaiting_topics(db: Connection) -> list[int]:
    return list(db.scalars(select(entries.c.user_id).where(AWAITS_TOPIC).distinct()))


def count_items_awaiting_topics(db: Connection) -> int:
    return db.scalar(select(func.count(entries.c.item_id.distinct())).where(AWAITS_TOPIC)) or 0


def newest_awaiting_topics(db: Connection, user_id: int, limit: int) -> dict[int, datetime]:
    """The times of the stories of so many entries."""
    waiting = select(entries.c.story_id, entries.c.story_at).where(entries.c.user_id == user_id, AWAITS_TOPIC)
    return dict(db.execute(waiting.order_by(entries.c.story_at.desc()).limit(limit)).all())


def mark_judged(db: Connection, story_ids: Iterable[int]) -> None:
    for batch in id_batches(story_ids):
        waiting = update(entries).where(entries.c.story_id.in_(batch), entries.c.linked)
        db.execute(waiting.values(topic_judged=True))


def set_centralities(db: Connection, by_story: Mapping[int, float]) -> None:
    if by_story:
        rows = [{"story": key, "topic_centrality": value} for key, value in by_story.items()]
        db.execute(update(entries).where(entries.c.story_id == bindparam("story")), rows)


def members_of_stories(db: Connection, user_id: int, story_ids: Iterable[int]) -> list[Member]:
    """Those from feeds that are grouped in full."""
    own = _MEMBERS.join_from(entries, subscriptions).where(owned_by(user_id), _IS_GROUPED)
    return [
        Member._make(row)
        for batch in id_batches(story_ids)
        for row in db.execute(own.where(entries.c.story_id.in_(batch)))
    ]


def members_between(db: Connection, user_id: int, start: datetime, end: datetime, limit: int) -> list[Member]:
    """Likewise, of the stories of this time, or of those nearest its middle."""
    grouped = select(subscriptions.c.id).where(subscriptions.c.user_id == user_id, _IS_GROUPED)
    distance = func.abs(
        type_coerce(entries.c.story_at, BigInteger) - to_microseconds(start + (end - start) / 2)
    )
    nearest = (
        select(entries.c.id)
        .where(
            entries.c.subscription_id.in_(grouped), entries.c.story_at.between(start, end), entries.c.linked
        )
        .order_by(distance, entries.c.story_id)
        .limit(limit)
    )
    return list(map(Member._make, db.execute(_MEMBERS.where(entries.c.id.in_(nearest))).all()))
