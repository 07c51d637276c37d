"""Following and muting a topic. A muted topic mutes each of its stories, so that nothing else need know."""

from collections.abc import Mapping
from datetime import datetime

from aggregator.store.engine.database import Connection
from aggregator.store.topics import stances as stored
from aggregator.store.topics.contents import judged_stories
from aggregator.store.topics.membership import current_topic_id, stories_of_topics
from aggregator.store.topics.stances import TakenStance
from aggregator.values.topics import Stance


def set_stance(
    db: Connection, user_id: int, topic_id: int, stance: Stance | None, now: datetime
) -> Stance | None:
    """Returns the stance that it had, which undoes this when it is set again."""
    topic_id = current_topic_id(db, user_id, topic_id)
    earlier = stored.stances(db, user_id).get(topic_id)
    if stance != earlier:
        stored.save_stance(db, user_id, topic_id, TakenStance(stance, now) if stance else None)
        if Stance.MUTED in (stance, earlier):
            change = stored.mute_with_topic if stance is Stance.MUTED else stored.unmute_with_topic
            change(db, user_id, _stories(db, user_id, topic_id))
    return earlier


def carry_stances(
    db: Connection,
    user_id: int,
    before: Mapping[int, set[int]],
    joined: Mapping[int, int],
    merged: Mapping[int, int],
) -> None:
    """After stories have `joined` topics. Those that they were in `before` may have been `merged` away."""
    taken = stored.taken_stances(db, user_id)
    if not taken:
        return
    for topic_id in {new for old, new in merged.items() if old in taken or _is_muted(taken, new)}:
        parts = {topic_id, *(old for old, new in merged.items() if new == topic_id)}
        _join_stances(db, user_id, topic_id, {key: taken[key] for key in parts & taken.keys()}, before)
    now = stored.taken_stances(db, user_id)
    muted = {story_id for story_id, topic_id in joined.items() if _is_muted(now, topic_id)}
    freed = {story_id for story_id in joined if any(_is_muted(taken, old) for old in before[story_id])}
    stored.unmute_with_topic(db, user_id, freed - muted)
    stored.mute_with_topic(db, user_id, muted)


def _join_stances(
    db: Connection,
    user_id: int,
    topic_id: int,
    parts: Mapping[int, TakenStance],
    before: Mapping[int, set[int]],
) -> None:
    """If any part was followed, the whole is. A mute covers the whole unless the rest outnumbers it.

    Stories that are only now being placed do not count: they are the later stories that a mute is for.
    Where a mute ends, what it had silenced stays silent.
    """
    for old in parts:
        stored.save_stance(db, user_id, old, None)
    stories = _stories(db, user_id, topic_id)
    silenced = {key for key in stories if any(_is_muted(parts, old) for old in before.get(key, [topic_id]))}
    follows = [each for each in parts.values() if each.stance is Stance.FOLLOWED]
    if follows or len(judged_stories(db, user_id, topic_id) - silenced) > len(silenced):
        stored.save_stance(db, user_id, topic_id, min(follows, default=None))
        stored.keep_muted_alone(db, silenced)
    else:
        stored.save_stance(db, user_id, topic_id, min(parts.values()))
        stored.mute_with_topic(db, user_id, stories - silenced)


def _is_muted(taken: Mapping[int, TakenStance], topic_id: int) -> bool:
    return topic_id in taken and taken[topic_id].stance is Stance.MUTED


def _stories(db: Connection, user_id: int, topic_id: int) -> set[int]:
    return set(stories_of_topics(db, user_id, [topic_id])[topic_id])
