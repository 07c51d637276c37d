"""A list of unread stories with a row for each topic, which stands where its first story would.

Reading and new reports move stories while the reader pages. So every page places the topics as the
list stood at its first page, and none is repeated or skipped.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from heapq import merge
from itertools import takewhile
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, and_, bindparam, case, func, select, union

from aggregator.store.engine.batches import MAX_ID, id_batches
from aggregator.store.reading.views import (
    Cursor,
    View,
    listed_by,
    past,
    positions,
    view_conditions,
)
from aggregator.store.tables.base import Id, Time, from_microseconds, to_microseconds
from aggregator.store.tables.entries import entries
from aggregator.store.topics.contents import TOPIC_STORIES, TopicStory

_FIRST_BATCH, _LARGEST_BATCH = 48, 1536


class Snapshot(NamedTuple):
    """When a list's first page was drawn."""

    shown: int  # the newest entry then
    at: datetime

    @classmethod
    def parse(cls, shown: int, since: int | None, now: datetime) -> "Snapshot":
        """As a list's links and forms carry it. With no `since`, it is of now."""
        at = now if since is None else from_microseconds(min(since, to_microseconds(now)))
        return cls(min(shown, MAX_ID), at)

    @property
    def since(self) -> int:
        return to_microseconds(self.at)


class _Place(NamedTuple):
    position: Cursor
    topic_id: int


class StandingList:
    """An unread view as it stood at `snapshot`; with none, as it stands."""

    def __init__(self, db: Connection, user_id: int, view: View, snapshot: Snapshot | None) -> None:
        self._db, self._user_id, self._view, self._snapshot = db, user_id, view, snapshot
        self._touched = self._places_then(snapshot) if snapshot else {}

    def page(
        self, after: Cursor | None, followed: Collection[int], limit: int
    ) -> tuple[list[int], Cursor | None]:
        """Its topics, and where the next starts. The first page has all the `followed`, ahead of the rest."""
        rows: list[_Place] = []
        met = set(followed)
        for batch in self._batches(after):
            if after:
                met |= self._listed_by(after, {place.topic_id for place in batch} - met)
            for place in batch:
                if place.topic_id not in met:
                    met.add(place.topic_id)
                    rows.append(place)
            if len(rows) > limit:
                break
        ahead = [] if after else self._first_places(followed)
        topic_ids = [place.topic_id for place in ahead + rows[:limit]]
        return topic_ids, rows[limit - 1].position if len(rows) > limit else None

    def stories_above(self, story_id: int) -> list[int]:
        """In the list that is not folded."""
        return [place.position.story_id for place in self._above(self._position(story_id))]

    def place_of(self, story_id: int, topic_id: int) -> Cursor:
        """Of the folded row that shows this story, whether or not it has been read since."""
        found = _places(self._db.execute(_of_topics(self._user_id, self._view), {"topics": [topic_id]}))
        touched = (place for place, _ in self._touched.values() if place.topic_id == topic_id)
        positions = [self._position(story_id), *(place.position for place in (*self._still(found), *touched))]
        return min(positions) if self._view.oldest_first else max(positions)

    def topics_above(self, story_id: int, topic_id: int, followed: Collection[int]) -> set[int]:
        """In the folded list, above the row that shows this story."""
        row = self.place_of(story_id, topic_id)
        read = [place for place, unread in self._touched.values() if not unread]
        earlier = self._above(row) + [place for place in read if self._precedes(place.position, row)]
        topics = {place.topic_id for place in earlier}
        return (topics & set(followed) if topic_id in followed else topics | set(followed)) - {topic_id}

    def _position(self, story_id: int) -> Cursor:
        if story_id in self._touched:
            return self._touched[story_id][0].position
        at = self._db.execute(select(entries.c.story_at).filter_by(story_id=story_id).limit(1)).scalar_one()
        return Cursor(at, story_id)

    def _precedes(self, one: Cursor, other: Cursor) -> bool:
        return one < other if self._view.oldest_first else one > other

    def _above(self, row: Cursor) -> list[_Place]:
        places = (place for batch in self._batches(None) for place in batch)
        return list(takewhile(lambda place: self._precedes(place.position, row), places))

    def _batches(self, after: Cursor | None) -> Iterator[list[_Place]]:
        """The stories that are still unread, in order."""
        moved = [place for place, unread in self._touched.values() if unread]
        moved = [place for place in moved if not after or self._precedes(after, place.position)]
        backwards, size = not self._view.oldest_first, _FIRST_BATCH
        moved.sort(reverse=backwards)
        while True:
            start = {"at": after.at, "story": after.story_id} if after else {}
            walk = positions(self._db.dialect.name, self._user_id, self._view, bool(after), size, "topic_id")
            found = _places(self._db.execute(walk, start))
            if len(found) < size:
                yield list(merge(self._still(found), moved, reverse=backwards))
                return
            after, size = found[-1].position, min(2 * size, _LARGEST_BATCH)
            due = [place for place in moved if not self._precedes(after, place.position)]
            moved = moved[len(due) :]
            yield list(merge(self._still(found), due, reverse=backwards))

    def _still(self, places: list[_Place]) -> list[_Place]:
        """Those that stand where they stood."""
        if not self._snapshot:
            return places
        old = (place for place in places if place.position.story_id <= self._snapshot.shown)
        return [place for place in old if place.position.story_id not in self._touched]

    def _listed_by(self, last: Cursor, topic_ids: set[int]) -> set[int]:
        """Which of these topics had their row at or before `last`."""
        earlier = [place for place, _ in self._touched.values() if not self._precedes(last, place.position)]
        query = _of_topics_up_to(self._user_id, self._view)
        for batch in id_batches(topic_ids):
            values = {"topics": batch, "at": last.at, "story": last.story_id}
            earlier += self._still(_places(self._db.execute(query, values)))
        return {place.topic_id for place in earlier}

    def _first_places(self, topic_ids: Collection[int]) -> list[_Place]:
        query, first = _of_topics(self._user_id, self._view), dict[int, _Place]()
        found = [row for batch in id_batches(topic_ids) for row in self._db.execute(query, {"topics": batch})]
        for place in sorted(_places(found), reverse=not self._view.oldest_first):
            first.setdefault(place.topic_id, place)
        return list(first.values())

    def _places_then(self, snapshot: Snapshot) -> dict[int, tuple[_Place, bool]]:
        """The list's stories that have since been read or have grown, and whether each is in it still."""
        values = {"shown": snapshot.shown, "since": snapshot.at}
        return {
            story_id: (_Place(Cursor(at, story_id), topic_id), unread)
            for at, story_id, topic_id, unread in self._db.execute(
                _changed(self._user_id, self._view), values
            )
        }


def count_in_topics(db: Connection, user_id: int, view: View, topic_ids: Iterable[int]) -> dict[int, int]:
    """How many of the view's stories each topic holds."""
    counts: dict[int, int] = {}
    for batch in id_batches(topic_ids):
        counts.update(db.execute(_counts(user_id, view), {"topics": batch}).all())
    return counts


def stories_by_topic(
    db: Connection, user_id: int, view: View, topic_ids: Iterable[int]
) -> dict[int, list[TopicStory]]:
    """The view's stories in each of these topics."""
    held = defaultdict(list)
    for batch in id_batches(topic_ids):
        for *story, topic_id in db.execute(_summaries(user_id, view), {"topics": batch}).all():
            held[topic_id].append(TopicStory._make(story))
    return held


def stories_in_topics(
    db: Connection, user_id: int, view: View, topic_ids: Iterable[int], shown: int
) -> list[int]:
    """The view's stories in these topics, less those that came into it after entry `shown`."""
    query = _of_topics(user_id, view).where(listed_by(view, shown))
    return [row.story_id for batch in id_batches(topic_ids) for row in db.execute(query, {"topics": batch})]


def _places(rows: Iterable[Any]) -> list[_Place]:
    return [_Place(Cursor(at, story_id), topic_id) for at, story_id, topic_id in rows]


# Building these takes longer than running them.
@lru_cache(maxsize=256)
def _of_topics(user_id: int, view: View) -> Select[datetime, int, int]:
    return select(entries.c.story_at, entries.c.story_id, entries.c.topic_id).where(
        entries.c.topic_id.in_(bindparam("topics", expanding=True)),
        *view_conditions(user_id, view, narrowed=True),
    )


@lru_cache(maxsize=256)
def _summaries(user_id: int, view: View) -> Select[*tuple[Any, ...]]:
    listed = _of_topics(user_id, view).with_only_columns(entries.c.story_id).correlate(None)
    return TOPIC_STORIES.add_columns(func.max(entries.c.topic_id)).where(entries.c.story_id.in_(listed))


@lru_cache(maxsize=256)
def _of_topics_up_to(user_id: int, view: View) -> Select[datetime, int, int]:
    return _of_topics(user_id, view).where(~past(view))


@lru_cache(maxsize=256)
def _changed(user_id: int, view: View) -> Select[datetime, int, int, bool]:
    shown, since, member = bindparam("shown", type_=Id), bindparam("since", type_=Time), entries.alias()
    own = select(entries.c.story_id).where(entries.c.user_id == user_id, entries.c.story_id + 0 <= shown)
    touched = union(own.where(entries.c.id > shown), own.where(entries.c.read_at >= since))
    same = member.c.story_id == entries.c.story_id
    then = select(func.max(case((member.c.id <= shown, member.c.published_at)))).where(same)
    first_read = select(func.min(member.c.read_at)).where(same).scalar_subquery()
    is_listed = and_(*view_conditions(user_id, view, narrowed=True))
    was_listed = view_conditions(user_id, replace(view, state="all"), narrowed=True)
    return select(
        then.scalar_subquery(), entries.c.story_id, entries.c.topic_id, entries.c.story_unread
    ).where(
        entries.c.story_id.in_(touched),
        is_listed | and_(*was_listed, ~entries.c.story_unread, first_read >= since),
    )


@lru_cache(maxsize=256)
def _counts(user_id: int, view: View) -> Select[int, int]:
    return (
        _of_topics(user_id, view)
        .with_only_columns(entries.c.topic_id, func.count())
        .group_by(entries.c.topic_id)
    )
