"""Keeps what is derived from a story's entries true: its time, its lead, its state and the counts.

Whatever changes an entry, or a subscription's folder or preference, settles the stories it touched.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import Heads, entries
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.users import users

# Unread stories gained, by subscription and by what its entry heads.
Tally = Counter[tuple[int, int]]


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
    heads: int
    folder_id: int | None
    preferred: bool


_MEMBERS = (
    select(*((entries if name in entries.c else subscriptions).c[name] for name in _Member._fields))
    .join_from(entries, subscriptions)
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
        for members in stories.values():
            at = max(member.published_at for member in members)
            unread = _is_unread(members, resurface)
            for member, heads in _headings(members):
                if (at, unread, heads) != (member.story_at, member.story_unread, member.heads):
                    changes.append(
                        {"entry": member.id, "story_at": at, "story_unread": unread, "heads": heads}
                    )
                    tally[member.subscription_id, member.heads] -= member.story_unread
                    tally[member.subscription_id, heads] += unread
        if changes:
            db.execute(update(entries).where(entries.c.id == bindparam("entry")), changes)
    adjust_counts(db, tally)


def settle_where(db: Connection, user_id: int, condition: ColumnElement[bool]) -> None:
    """Settle the stories of the entries that match."""
    settle(db, user_id, db.scalars(select(entries.c.story_id).where(condition)).all())


def adjust_counts(db: Connection, tally: Tally) -> None:
    changes = []
    for subscription_id in {key for (key, _), gained in tally.items() if gained}:
        overall = tally[subscription_id, Heads.STORY]
        in_folder = overall + tally[subscription_id, Heads.FOLDER]
        in_feed = in_folder + tally[subscription_id, Heads.FEED]
        changes.append({"key": subscription_id, "overall": overall, "folder": in_folder, "feed": in_feed})
    if changes:
        statement = (
            update(subscriptions)
            .where(subscriptions.c.id == bindparam("key"))
            .values(
                unread_overall=subscriptions.c.unread_overall + bindparam("overall"),
                unread_in_folder=subscriptions.c.unread_in_folder + bindparam("folder"),
                unread_in_feed=subscriptions.c.unread_in_feed + bindparam("feed"),
            )
        )
        db.execute(statement, changes)


def _is_unread(members: Sequence[_Member], resurface: bool) -> bool:
    if any(member.muted or (member.read_at and not resurface) for member in members):
        return False
    return any(not (member.read_at or member.skipped or member.hidden) for member in members)


def _headings(members: Sequence[_Member]) -> Iterator[tuple[_Member, int]]:
    """A preferred source leads, else the most representative entry, else the first."""
    folders: set[int | None] = set()
    feeds: set[int] = set()
    for member in sorted(members, key=lambda m: (m.skipped, not m.preferred, -m.centrality, m.id)):
        if member.hidden or member.subscription_id in feeds:
            yield member, Heads.NOTHING.value
            continue
        heads = Heads.STORY if not feeds else Heads.FEED if member.folder_id in folders else Heads.FOLDER
        folders.add(member.folder_id)
        feeds.add(member.subscription_id)
        yield member, heads.value
