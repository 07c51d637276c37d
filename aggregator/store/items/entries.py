"""Giving items to users, moving their entries between stories, and taking them away."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.engine.counters import take_ids
from aggregator.store.reading.settle import Tally, adjust_counts, counted_in, settle
from aggregator.store.tables.entries import Heads, entries
from aggregator.store.tables.subscriptions import SHOWING, folders, subscriptions
from aggregator.values import Showing

_HELD_BACK = (
    select(subscriptions.c.id)
    .outerjoin_from(subscriptions, folders)
    .where(subscriptions.c.id.in_(bindparam("ids", expanding=True)), SHOWING.not_in([Showing.ALWAYS.value]))
)


class Placement(NamedTuple):
    """An entry's part in its story. The most central entry leads, unless a preferred source does."""

    centrality: float = 0.0
    is_copy: bool = False


def deliver(
    db: Connection,
    subscribers: Sequence[tuple[int, int]],
    published: Mapping[int, datetime],
    now: datetime,
) -> None:
    """Give each (user, subscription) the items in `published`, each as an unread story of its own."""
    if not subscribers or not published:
        return
    ids = iter(take_ids(db, entries, len(subscribers) * len(published)))
    batches = id_batches(key for _, key in subscribers)
    aside = {key for batch in batches for key in db.scalars(_HELD_BACK, {"ids": batch})}
    rows = [
        {
            "id": (entry_id := next(ids)),
            "user_id": user_id,
            "subscription_id": subscription_id,
            "item_id": item_id,
            "published_at": published_at,
            "arrived_at": now,
            "story_id": entry_id,
            "topic_id": entry_id,
            "story_at": published_at,
            "story_unread": True,
            "story_aside": subscription_id in aside,
            "heads": Heads.STORY.value,
        }
        for user_id, subscription_id in subscribers
        for item_id, published_at in sorted(published.items())
    ]
    db.execute(insert(entries), rows)
    gained = {(key, counted_in(Heads.STORY, key in aside)): len(published) for _, key in subscribers}
    adjust_counts(db, Tally(gained))


def queue_for_forming(db: Connection, condition: ColumnElement[bool]) -> None:
    """They will be placed as if they had never been shown."""
    db.execute(update(entries).where(condition).values(linked=False, held=False, topic_judged=False))


def assign_stories(db: Connection, user_id: int, stories: Iterable[Mapping[int, Placement]]) -> set[int]:
    """Make each mapping of entry ids a story. Every story that is touched must be given whole.

    Returns the ids of those that gained or lost entries.
    """
    wanted = {
        entry_id: (story_id, *placement)
        for story in stories
        for story_id in [min(story)]
        for entry_id, placement in story.items()
    }
    columns = (entries.c.story_id, entries.c.centrality, entries.c.is_copy)
    changes, touched, reshaped = [], set(), set()
    for batch in id_batches(wanted):
        for entry_id, *stored in db.execute(select(entries.c.id, *columns).where(entries.c.id.in_(batch))):
            story_id, centrality, is_copy = wanted[entry_id]
            if stored != [story_id, centrality, is_copy]:
                touched |= {stored[0], story_id}
                if stored[0] != story_id:
                    reshaped |= {stored[0], story_id}
                changes.append(
                    {"entry": entry_id, "story_id": story_id, "centrality": centrality, "is_copy": is_copy}
                )
    if changes:
        db.execute(update(entries).where(entries.c.id == bindparam("entry")), changes)
        settle(db, user_id, touched)
    return reshaped


def remove_entries(db: Connection, user_id: int, entry_ids: Iterable[int]) -> None:
    """What is left of each story keeps its state, and is formed again."""
    tally = Tally()
    read_at: dict[int, datetime] = {}
    muted, touched = set(), set()
    for batch in id_batches(entry_ids):
        for gone in db.execute(delete(entries).where(entries.c.id.in_(batch)).returning(entries)):
            tally[gone.subscription_id, counted_in(gone.heads, gone.story_aside)] -= gone.story_unread
            touched.add(gone.story_id)
            if gone.read_at and not gone.story_unread:
                read_at[gone.story_id] = gone.read_at
            if gone.muted:
                muted.add(gone.story_id)
    adjust_counts(db, tally)

    left = defaultdict(list)
    for batch in id_batches(touched):
        for entry in db.execute(select(entries).where(entries.c.story_id.in_(batch))):
            left[entry.story_id].append(entry)
    new_ids = {story_id: min(entry.id for entry in members) for story_id, members in left.items()}
    changes = [
        {
            "entry": entry.id,
            "story_id": new_ids[story_id],
            "read_at": entry.read_at or read_at.get(story_id),
            "muted": entry.muted or story_id in muted,
            "linked": False,
            "topic_judged": False,
        }
        for story_id, members in left.items()
        for entry in members
    ]
    if changes:
        db.execute(update(entries).where(entries.c.id == bindparam("entry")), changes)
        settle(db, user_id, new_ids.values())
