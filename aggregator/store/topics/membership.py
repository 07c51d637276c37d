"""Which topic each story is in, and where a topic's old ids lead."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import id_batches
from aggregator.store.engine.counters import take_ids
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.topics import topic_redirects


def current_topic_ids(db: Connection, user_id: int, ids: Iterable[int]) -> dict[int, int]:
    """What each id names now: a topic, else the one it was merged into, else the topic of that entry.

    Ids that are unknown, or another user's, are left out.
    """
    found: dict[int, int] = {}
    for batch in id_batches(ids):
        by_entry = select(entries.c.id, entries.c.topic_id).where(entries.c.id.in_(batch), owned_by(user_id))
        found.update(db.execute(by_entry).all())
        redirected = select(topic_redirects.c.id, topic_redirects.c.topic_id).where(
            topic_redirects.c.id.in_(batch),
            exists().where(entries.c.topic_id == topic_redirects.c.topic_id, owned_by(user_id)),
        )
        found.update(db.execute(redirected).all())
        found.update((key, key) for key in _living(db, user_id, batch))
    return found


def current_topic_id(db: Connection, user_id: int, topic_id: int) -> int:
    for current in current_topic_ids(db, user_id, [topic_id]).values():
        return current
    raise NotFoundError("There is no such topic. Its stories may have been removed.")


def topics_of_stories(db: Connection, user_id: int, story_ids: Iterable[int]) -> dict[int, set[int]]:
    """One topic each, except for a story that has only just taken in entries of another."""
    found: dict[int, set[int]] = {}
    own = select(entries.c.story_id, entries.c.topic_id).where(owned_by(user_id))
    for batch in id_batches(story_ids):
        for story_id, topic_id in db.execute(own.where(entries.c.story_id.in_(batch))):
            found.setdefault(story_id, set()).add(topic_id)
    return found


def stories_of_topics(db: Connection, user_id: int, topic_ids: Iterable[int]) -> dict[int, list[int]]:
    """Each topic's story ids, the latest first."""
    found: dict[int, list[int]] = {}
    order = entries.c.story_at.desc(), entries.c.story_id.desc()
    own = select(entries.c.topic_id, entries.c.story_id, entries.c.story_at).where(owned_by(user_id))
    for batch in id_batches(topic_ids):
        chosen = own.where(entries.c.topic_id.in_(batch)).distinct().order_by(*order)
        for topic_id, story_id, _ in db.execute(chosen):
            found.setdefault(topic_id, []).append(story_id)
    return found


def topic_sizes(db: Connection, topic_ids: Iterable[int]) -> dict[int, int]:
    """In entries."""
    sizes = select(entries.c.topic_id, func.count()).group_by(entries.c.topic_id)
    return {
        topic_id: size
        for batch in id_batches(topic_ids)
        for topic_id, size in db.execute(sizes.where(entries.c.topic_id.in_(batch)))
    }


def set_topics(db: Connection, topic_of: Mapping[int, int]) -> None:
    """By story id."""
    if topic_of:
        rows = [{"story": story_id, "topic_id": topic_id} for story_id, topic_id in topic_of.items()]
        db.execute(update(entries).where(entries.c.story_id == bindparam("story")), rows)


def emptied_topics(db: Connection, user_id: int, topic_ids: Iterable[int]) -> set[int]:
    return {key for batch in id_batches(topic_ids) for key in set(batch) - _living(db, user_id, batch)}


def redirect_topics(db: Connection, user_id: int, merged: Mapping[int, int], own_way: set[int]) -> None:
    """`own_way` are those of the ids that need no row, since their entry leads to the topic."""
    if merged:
        rows = [{"old": old, "topic_id": new} for old, new in merged.items()]
        db.execute(update(topic_redirects).where(topic_redirects.c.topic_id == bindparam("old")), rows)
    if added := [{"id": key, "user_id": user_id, "topic_id": merged[key]} for key in merged.keys() - own_way]:
        db.execute(insert(topic_redirects), added)


def unused_topic_ids(db: Connection, user_id: int, story_ids: Iterable[int]) -> dict[int, int]:
    """For each story, its own id unless that names another topic, past or present."""
    found: dict[int, int] = {}
    for batch in id_batches(story_ids):
        used = _living(db, user_id, batch)
        used.update(db.scalars(select(topic_redirects.c.id).where(topic_redirects.c.id.in_(batch))))
        # From the entries' counter, so that no entry will ever have them.
        fresh = iter(take_ids(db, entries, len(used)) if used else ())
        found |= {key: next(fresh) if key in used else key for key in batch}
    return found


def drop_dead_redirects(db: Connection) -> None:
    db.execute(
        delete(topic_redirects).where(~exists().where(entries.c.topic_id == topic_redirects.c.topic_id))
    )


def _living(db: Connection, user_id: int, topic_ids: list[int]) -> set[int]:
    holders = select(entries.c.topic_id).where(entries.c.topic_id.in_(topic_ids), owned_by(user_id))
    return set(db.scalars(holders.distinct()))
