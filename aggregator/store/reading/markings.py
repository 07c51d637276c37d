"""One undo for whatever marks stories read or unread, mutes or clears them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import BigInteger, Connection, delete, insert, select, type_coerce, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.read_state import mark_stories_read
from aggregator.store.reading.settle import settle
from aggregator.store.reading.stories import current_story_ids
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.markings import markings

KEPT = 50  # for each user
# Times are taken as they are stored, which JSON can hold.
_STATE = {
    "read_at": type_coerce(entries.c.read_at, BigInteger),
    "muted": entries.c.muted,
    "skipped": entries.c.skipped,
}


@dataclass(slots=True)
class Marking:
    at: datetime  # what `undo_marking` knows it by
    stories: int = 0  # how many it changed, once its block has ended


@contextmanager
def undoable(db: Connection, user_id: int, story_ids: Iterable[int], now: datetime) -> Iterator[Marking]:
    """Remember what the block changes in the read state of these stories."""
    stories = current_story_ids(db, user_id, story_ids)
    before = _states(db, stories)
    marking = Marking(now)
    yield marking
    changes, changed = defaultdict(list), set()
    for entry_id, (story_id, after) in _states(db, stories).items():
        # An entry that grouping has added meanwhile had no state before.
        _, earlier = before.get(entry_id, (story_id, after))
        for name, old, new in zip(_STATE, earlier, after, strict=True):
            if old != new:
                changes[name, old, new].append(entry_id)
                changed.add(story_id)
    marking.stories = len(changed)
    if changes:
        listed = [[*change, ids] for change, ids in changes.items()]
        own = markings.c.user_id == user_id
        latest = select(markings.c.marked_at).where(own).order_by(markings.c.marked_at.desc()).limit(KEPT - 1)
        db.execute(delete(markings).where(own, markings.c.marked_at.not_in(latest)))
        db.execute(insert(markings).values(user_id=user_id, marked_at=now, changes=listed))


def undo_marking(db: Connection, user_id: int, marked_at: datetime) -> int:
    """Put back what it changed, sparing what has been changed since. Returns the number of stories."""
    forget = delete(markings).filter_by(user_id=user_id, marked_at=marked_at).returning(markings.c.changes)
    changed: set[int] = set()
    for name, old, new, ids in db.scalar(forget) or []:
        restore = update(entries).values({name: type_coerce(old, _STATE[name].type)})
        for batch in id_batches(ids):
            untouched = restore.where(entries.c.id.in_(batch), owned_by(user_id), _STATE[name] == new)
            changed.update(db.scalars(untouched.returning(entries.c.story_id)))
    settle(db, user_id, changed)
    return len(changed)


def _states(db: Connection, story_ids: set[int]) -> dict[int, tuple[int, list[int | None]]]:
    columns = select(entries.c.id, entries.c.story_id, *_STATE.values())
    return {
        entry_id: (story_id, state)
        for batch in id_batches(story_ids)
        for entry_id, story_id, *state in db.execute(columns.where(entries.c.story_id.in_(batch)))
    }


def mark_read_undoably(
    db: Connection, user_id: int, story_ids: Sequence[int], now: datetime, shown: int
) -> Marking:
    """Up to entry `shown`."""
    with undoable(db, user_id, story_ids, now) as marking:
        mark_stories_read(db, user_id, story_ids, marking.at, shown)
    return marking
