"""Keeps what is derived from a story's entries true: its time, its lead, its state and the counts.

Whatever changes an entry, or a subscription's folder, preference or showing, settles the stories it touched.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.reading.stories import load_stories
from aggregator.store.tables.entries import Heads, entries
from aggregator.store.tables.subscriptions import SHOWING, folders, subscriptions
from aggregator.store.tables.users import users
from aggregator.values import Showing

# Unread stories gained, by subscription and by what its entry heads.
Tally = Counter[tuple[int, int]]
_ADJUST_COUNTS = (
    update(subscriptions)
    .where(subscriptions.c.id == bindparam("key"))
    .values(
        unread_overall=subscriptions.c.unread_overall + bindparam("overall"),
        unread_in_folder=subscriptions.c.unread_in_folder + bindparam("folder"),
        unread_in_feed=subscriptions.c.unread_in_feed + bindparam("feed"),
    )
)


class _Member(NamedTuple):
    id: int
    story_id: int
    subscription_id: int
    published_at: datetime
    read_at: datetime | None
    muted: bool
    skipped: bool
    hidden: bool
    centrality: float
    story_at: datetime
    story_unread: bool
    story_aside: bool
    heads: int
    folder_id: int | None
    preferred: bool
    showing: str | None


_DERIVED = ("story_at", "story_unread", "story_aside", "heads")
_MEMBERS = (
    select(
        *((entries if name in entries.c else subscriptions).c[name] for name in _Member._fields[:-1]), SHOWING
    )
    .select_from(entries.join(subscriptions).outerjoin(folders))
    .where(entries.c.story_id.in_(bindparam("stories", expanding=True)))
)


def settle(db: Connection, user_id: int, story_ids: Iterable[int]) -> None:
    """`story_ids` must be this user's."""
    preferences = db.scalar(select(users.c.preferences).where(users.c.id == user_id)) or {}
    resurface = bool(preferences.get("resurface"))
    tally = Tally()
    for batch in id_batches(story_ids):
        stories = defaultdict(list)
        for member in map(_Member._make, db.execute(_MEMBERS, {"stories": batch})):
            stories[member.story_id].append(member)
        changes = []
        unread_stories = {key: members for key, members in stories.items() if _is_unread(members, resurface)}
        set_aside = _set_aside(db, user_id, unread_stories)
        for story_id, members in stories.items():
            at = max(member.published_at for member in members)
            unread, aside = story_id in unread_stories, story_id in set_aside
            for member, heads in _headings(members):
                derived = at, unread, aside, heads
                if derived != (member.story_at, member.story_unread, member.story_aside, member.heads):
                    changes.append(dict(zip(_DERIVED, derived, strict=True), entry=member.id))
                    was = counted_in(member.heads, member.story_aside)
                    tally[member.subscription_id, was] -= member.story_unread
                    tally[member.subscription_id, counted_in(heads, aside)] += unread
        if changes:
            db.execute(update(entries).where(entries.c.id == bindparam("entry")), changes)
    adjust_counts(db, tally)


def settle_where(db: Connection, user_id: int, condition: ColumnElement[bool]) -> None:
    """Settle the stories of the entries that match."""
    settle(db, user_id, db.scalars(select(entries.c.story_id).where(condition)).all())


def counted_in(heads: int, aside: bool) -> int:
    """The widest count that an entry adds its unread story to."""
    return min(heads, Heads.FOLDER.value) if aside else heads


def adjust_counts(db: Connection, tally: Tally) -> None:
    changes = []
    for subscription_id in {key for (key, _), gained in tally.items() if gained}:
        overall = tally[subscription_id, Heads.STORY]
        in_folder = overall + tally[subscription_id, Heads.FOLDER]
        in_feed = in_folder + tally[subscription_id, Heads.FEED]
        changes.append({"key": subscription_id, "overall": overall, "folder": in_folder, "feed": in_feed})
    if changes:
        db.execute(_ADJUST_COUNTS, changes)


def _is_unread(members: Sequence[_Member], resurface: bool) -> bool:
    if any(member.muted or (member.read_at and not resurface) for member in members):
        return False
    return any(map(_is_open, members))


def _is_open(member: _Member) -> bool:
    return not (member.read_at or member.skipped or member.hidden)


def _set_aside(db: Connection, user_id: int, unread: Mapping[int, Sequence[_Member]]) -> set[int]:
    """The stories that none of their feeds brings into Unread."""
    aside, perhaps_shared = set(), []
    for story_id, members in unread.items():
        showings = {member.showing or Showing.ALWAYS for member in members if _is_open(member)}
        if Showing.ALWAYS not in showings:
            aside.add(story_id)
            if Showing.SHARED in showings and len({member.subscription_id for member in members}) > 1:
                perhaps_shared.append(story_id)
    loaded = load_stories(db, user_id, perhaps_shared)
    return aside - {story.id for story in loaded if story.independent_sources > 1}


def _precedence(member: _Member) -> tuple[bool, bool, bool, float, int]:
    """A preferred source leads, else the most representative entry, else the first."""
    return (
        member.skipped,
        not member.preferred,
        member.showing == Showing.NEVER,
        -member.centrality,
        member.id,
    )


def _headings(members: Sequence[_Member]) -> Iterator[tuple[_Member, int]]:
    folder_ids: set[int | None] = set()
    feeds: set[int] = set()
    for member in sorted(members, key=_precedence):
        if member.hidden or member.subscription_id in feeds:
            yield member, Heads.NOTHING.value
            continue
        heads = Heads.STORY if not feeds else Heads.FEED if member.folder_id in folder_ids else Heads.FOLDER
        folder_ids.add(member.folder_id)
        feeds.add(member.subscription_id)
        yield member, heads.value
