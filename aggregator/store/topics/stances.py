"""The topics that a user follows or has muted, and the entries that those mutes hold."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, exists, insert, select, update

from aggregator.store.engine.batches import id_batches, insert_plain
from aggregator.store.reading.settle import settle
from aggregator.store.tables.entries import entries
from aggregator.store.tables.stances import muted_with_topic, topic_stances
from aggregator.values.topics import Stance

_HAS_STORIES = exists().where(entries.c.topic_id == topic_stances.c.topic_id)
_OF_USER = (
    select(topic_stances).filter_by(user_id=bindparam("user")).order_by(topic_stances.c.taken_at.desc())
)


class TakenStance(NamedTuple):
    stance: Stance
    at: datetime


def stances(db: Connection, user_id: int) -> dict[int, Stance]:
    """By topic id."""
    return {topic_id: taken.stance for topic_id, taken in taken_stances(db, user_id).items()}


def taken_stances(db: Connection, user_id: int) -> dict[int, TakenStance]:
    """By topic id, the latest first."""
    own = db.execute(_OF_USER, {"user": user_id})
    return {row.topic_id: TakenStance(Stance(row.stance), row.taken_at) for row in own}


def followed_topics(user_id: int) -> Select[int]:
    """For other store modules' queries."""
    return select(topic_stances.c.topic_id).filter_by(user_id=user_id, stance=Stance.FOLLOWED.value)


def followed_topic_ids(db: Connection, user_id: int) -> set[int]:
    return {key for key, stance in stances(db, user_id).items() if stance is Stance.FOLLOWED}


def save_stance(db: Connection, user_id: int, topic_id: int, taken: TakenStance | None) -> None:
    db.execute(delete(topic_stances).filter_by(user_id=user_id, topic_id=topic_id))
    if taken:
        row = {"user_id": user_id, "topic_id": topic_id, "stance": taken.stance.value, "taken_at": taken.at}
        db.execute(insert(topic_stances), row)


def drop_dead_stances(db: Connection) -> None:
    db.execute(delete(topic_stances).where(~_HAS_STORIES))


def mute_with_topic(db: Connection, user_id: int, story_ids: Iterable[int]) -> None:
    for batch in id_batches(story_ids):
        muting = update(entries).where(entries.c.story_id.in_(batch), ~entries.c.muted).values(muted=True)
        changed = list(db.scalars(muting.returning(entries.c.id)))
        for some in id_batches(changed):  # those that the reader has unmuted since are still listed
            db.execute(delete(muted_with_topic).where(muted_with_topic.c.entry_id.in_(some)))
        insert_plain(db, muted_with_topic, [(entry_id,) for entry_id in changed])
        settle(db, user_id, batch)


def unmute_with_topic(db: Connection, user_id: int, story_ids: Iterable[int]) -> None:
    for batch in id_batches(story_ids):
        is_held = exists().where(muted_with_topic.c.entry_id == entries.c.id)
        unmuting = update(entries).where(entries.c.story_id.in_(batch), is_held).values(muted=False)
        if changed := set(db.scalars(unmuting.returning(entries.c.story_id))):
            keep_muted_alone(db, changed)
            settle(db, user_id, changed)


def keep_muted_alone(db: Connection, story_ids: Iterable[int]) -> None:
    """From now on, whether these stories are muted no longer depends on their topic."""
    for batch in id_batches(story_ids):
        members = select(entries.c.id).where(entries.c.story_id.in_(batch))
        db.execute(delete(muted_with_topic).where(muted_with_topic.c.entry_id.in_(members)))
