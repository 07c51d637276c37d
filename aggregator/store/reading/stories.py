"""Loading a user's stories and entries, by id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from aggregator.errors import NotFoundError
from aggregator.store.engine.batches import batches, id_batches
from aggregator.store.feeds.subscriptions import SOURCE_TITLE
from aggregator.store.tables.entries import Heads, entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import items
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.values import Enclosure


class Entry(NamedTuple):
    """An item as one user has it. Its content comes from `items.load_bodies`, by `item_id`."""

    id: int
    user_id: int
    item_id: int
    story_id: int
    subscription_id: int
    feed_id: int
    folder_id: int | None
    source: str
    feed_url: str
    site_url: str
    preferred: bool
    title: str
    url: str
    author: str
    summary: str
    image_url: str
    comments_url: str
    stored_enclosures: list[tuple[str, str, int]] | None
    published_at: datetime
    arrived_at: datetime
    edited_at: datetime | None
    read_at: datetime | None
    starred_at: datetime | None
    muted: bool
    skipped: bool
    hidden: bool
    imported: bool
    is_copy: bool
    heads: int
    story_at: datetime
    story_unread: bool
    topic_id: int
    topic_centrality: float

    @property
    def is_read(self) -> bool:
        return not self.story_unread or bool(self.read_at) or self.skipped or self.hidden

    @property
    def enclosures(self) -> list[Enclosure]:
        return [Enclosure(*each) for each in self.stored_enclosures or ()]

    @property
    def outlet(self) -> str:
        return outlet_of(self.url) or self.feed_url


def outlet_of(url: str) -> str:
    """The site that published it, so that two sections of one paper count once."""
    return url.partition("://")[2].partition("/")[0].lower().removeprefix("www.")


@dataclass(frozen=True, slots=True)
class Story:
    lead: Entry
    others: list[Entry]  # oldest first
    hidden: list[Entry]  # by the user's rules

    @property
    def id(self) -> int:
        return self.lead.story_id

    @property
    def topic_id(self) -> int:
        return self.lead.topic_id

    @property
    def topic_centrality(self) -> float:
        """From 0 to 1: how much it has in common with the rest of its topic."""
        return max(entry.topic_centrality for entry in self.entries)

    @property
    def at(self) -> datetime:
        """The time of its latest report."""
        return self.lead.story_at

    @property
    def unread(self) -> bool:
        return self.lead.story_unread

    @property
    def entries(self) -> list[Entry]:
        return [self.lead, *self.others]

    @property
    def starred(self) -> bool:
        return any(entry.starred_at for entry in self.entries)

    @property
    def muted(self) -> bool:
        return any(entry.muted for entry in self.entries)

    @property
    def late(self) -> list[Entry]:
        """The reports that came after the story was read."""
        was_read = any(entry.read_at for entry in self.entries)
        return [entry for entry in self.entries if not entry.read_at] if was_read else []

    @property
    def independent_sources(self) -> int:
        """Distinct outlets, less those that only carry a copy of another's article."""
        return len({entry.outlet for entry in self.entries if not entry.is_copy}) or 1


_RENAMED: dict[str, ColumnElement[Any]] = {
    "source": SOURCE_TITLE,
    "feed_id": subscriptions.c.feed_id,
    "feed_url": feeds.c.url,
    "stored_enclosures": items.c.enclosures,
}


def _column(name: str) -> ColumnElement[Any]:
    if name in _RENAMED:
        return _RENAMED[name]
    return next(table.c[name] for table in (entries, items, subscriptions, feeds) if name in table.c)


# For other store modules too: add conditions, then `Entry._make` each row.
ENTRIES = select(*map(_column, Entry._fields)).select_from(
    entries.join(items)
    .join(subscriptions, entries.c.subscription_id == subscriptions.c.id)
    .join(feeds, subscriptions.c.feed_id == feeds.c.id)
)
_BY_ID = ENTRIES.where(entries.c.id.in_(bindparam("ids", expanding=True)))
_BY_STORY = ENTRIES.where(entries.c.story_id.in_(bindparam("ids", expanding=True)))
_NEWEST = select(func.max(entries.c.id)).where(entries.c.user_id == bindparam("user"))


def load_entries(db: Connection, user_id: int, entry_ids: Sequence[int]) -> list[Entry]:
    """In the order asked for. Ids that are unknown, or another user's, are left out."""
    found = {
        entry.id: entry
        for batch in id_batches(entry_ids)
        for entry in map(Entry._make, db.execute(_BY_ID, {"ids": batch}))
        if entry.user_id == user_id
    }
    return [found[key] for key in dict.fromkeys(entry_ids) if key in found]


def get_entry(db: Connection, user_id: int, entry_id: int) -> Entry:
    for entry in load_entries(db, user_id, [entry_id]):
        return entry
    raise NotFoundError("There is no such item. It may have been removed.")


def load_stories(db: Connection, user_id: int, story_ids: Sequence[int]) -> list[Story]:
    """In the order asked for. Ids that are unknown, or another user's, are left out."""
    members = defaultdict(list)
    for batch in id_batches(story_ids):
        for entry in map(Entry._make, db.execute(_BY_STORY, {"ids": batch})):
            if entry.user_id == user_id:
                members[entry.story_id].append(entry)
    return [_story(members[key]) for key in dict.fromkeys(story_ids) if key in members]


def get_story(db: Connection, user_id: int, story_id: int) -> Story:
    """The story that has this id now, or the one it was merged into."""
    for story in load_stories(db, user_id, list(current_story_ids(db, user_id, [story_id]))):
        return story
    raise NotFoundError("There is no such story. It may have been removed.")


def current_story_ids(db: Connection, user_id: int, ids: Iterable[int]) -> set[int]:
    """The stories that hold these entries. A story's id, past or present, is also an entry's."""
    owners = select(entries.c.story_id, entries.c.user_id)
    return {
        story_id
        for batch in id_batches(ids)
        for story_id, owner in db.execute(owners.where(entries.c.id.in_(batch)))
        if owner == user_id
    }


def newest_entry_id(db: Connection, user_id: int) -> int:
    """Taken when a page is drawn, it tells what was shown from what came later."""
    return db.scalar(_NEWEST, {"user": user_id}) or 0


def every_entry(db: Connection, user_id: int) -> Iterator[list[Entry]]:
    """All of a user's entries in order of arrival, a batch at a time."""
    ids = db.scalars(select(entries.c.id).filter_by(user_id=user_id).order_by(entries.c.id)).all()
    return (load_entries(db, user_id, batch) for batch in batches(ids))


def every_story(db: Connection, user_id: int) -> Iterator[Story]:
    ids = db.scalars(select(entries.c.story_id).filter_by(user_id=user_id).distinct()).all()
    return (story for batch in id_batches(ids) for story in load_stories(db, user_id, batch))


def _story(members: list[Entry]) -> Story:
    """Entries that a rule hid are set apart, unless they are starred or all that there is."""
    shown = [entry for entry in members if not entry.hidden or entry.starred_at] or members
    shown.sort(key=lambda entry: (entry.heads != Heads.STORY, entry.published_at, entry.id))
    return Story(shown[0], shown[1:], [entry for entry in members if entry.hidden and entry not in shown])
