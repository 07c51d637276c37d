"""Lists of stories, paged by position so that marking one never skips or repeats another."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, Select, bindparam, exists, func, select, true, tuple_

from aggregator.errors import InputError
from aggregator.store.engine.batches import MAX_ID, possible_id
from aggregator.store.reading.stories import Story, load_stories
from aggregator.store.reading.tags import find_tag
from aggregator.store.tables.base import Id, Time, from_microseconds, to_microseconds
from aggregator.store.tables.entries import IN_UNREAD_STORY, IS_LEAD, Heads, entries, entry_tags
from aggregator.store.tables.subscriptions import SHOWING, folders, subscriptions
from aggregator.values import Showing

PAGE_SIZE = 30


@dataclass(frozen=True, slots=True)
class View:
    """Set at most one of `folder_id`, `subscription_id` and `tag`. `topic_id` narrows any of them."""

    state: Literal["unread", "all", "starred", "history"] = "unread"
    folder_id: int | None = None
    subscription_id: int | None = None
    tag: str | None = None
    oldest_first: bool = False
    topic_id: int | None = None

    @property
    def heeds_showing(self) -> bool:
        """Whether it is Unread, or a part of it, and so lacks what busy feeds keep out."""
        return self.state == "unread" and (self.folder_id, self.subscription_id, self.tag) == (None,) * 3

    @property
    def matches_by_entry(self) -> bool:
        return self.state in ("starred", "history") or self.tag is not None


class Cursor(NamedTuple):
    """The last story of a page; as a string, it is safe in a URL."""

    at: datetime
    story_id: int

    def __str__(self) -> str:
        return f"{to_microseconds(self.at)}_{self.story_id}"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            at, story_id = map(int, text.split("_"))
            return cls(from_microseconds(at), min(max(story_id, 0), MAX_ID))
        except (ValueError, OverflowError) as error:
            raise InputError("That is not a position in a list of stories.") from error


class Page(NamedTuple):
    stories: list[Story]
    next: Cursor | None


def list_stories(
    db: Connection, user_id: int, view: View, after: Cursor | None = None, limit: int = PAGE_SIZE
) -> Page:
    if view.tag is not None:
        view = replace(view, tag=find_tag(db, user_id, view.tag) or view.tag)
    start = {"at": after.at, "story": after.story_id} if after else {}
    query = positions(db.dialect.name, user_id, view, bool(after), limit + 1)
    found = list(map(Cursor._make, db.execute(query, start)))
    stories = load_stories(db, user_id, [each.story_id for each in found[:limit]])
    return Page(stories, found[limit - 1] if len(found) > limit else None)


@lru_cache(maxsize=256)  # building this takes longer than running it
def positions(
    dialect: str, user_id: int, view: View, has_start: bool, limit: int, *more: str
) -> Select[*tuple[Any, ...]]:
    """Each story's time and id, and `more` columns of its entry."""
    query = select(_time(view), *entries.c[("story_id", *more)])
    if has_start:
        query = query.where(past(view))
    if view.matches_by_entry:
        query = query.distinct()  # a story can have several
    elif dialect == "postgresql" and view.folder_id is not None and view.topic_id is None:
        # It would sort the whole folder. SQLite knows by itself to take only each feed's first from an index.
        feed = subscriptions.alias()
        of_feed = query.where(*view_conditions(user_id, view, in_feed=feed.c.id))
        firsts = _first(of_feed, view, limit).lateral()
        in_folder = feed.c.user_id == user_id, feed.c.folder_id == possible_id(view.folder_id)
        return _first(select(firsts).join_from(feed, firsts, true()).where(*in_folder), view, limit)
    return _first(query.where(*view_conditions(user_id, view)), view, limit)


def _first(query: Select[*tuple[Any, ...]], view: View, limit: int) -> Select[*tuple[Any, ...]]:
    at, story_id, *_ = query.selected_columns
    order = (at, story_id) if view.oldest_first else (at.desc(), story_id.desc())
    return query.order_by(*order).limit(limit)


def past(view: View) -> ColumnElement[bool]:
    """Later in the list than the position that is bound to `at` and `story`."""
    position = tuple_(_time(view), entries.c.story_id)
    start = tuple_(bindparam("at", type_=Time), bindparam("story", type_=Id))
    return position > start if view.oldest_first else position < start


def _time(view: View) -> ColumnElement[datetime]:
    return entries.c.read_at if view.state == "history" else entries.c.story_at


def listed_by(view: View, shown_up_to: int) -> ColumnElement[bool]:
    """The story was in the view when `shown_up_to` was the newest entry.

    One that only busy feeds had may have been brought into Unread by a later report.
    """
    newest, member = min(shown_up_to, MAX_ID), entries.alias()
    if not view.heeds_showing:
        return entries.c.story_id <= newest
    same = member.c.story_id == entries.c.story_id
    always_shown = (
        select(member.c.id)
        .select_from(member.join(subscriptions).outerjoin(folders))
        .where(same, member.c.id <= newest, SHOWING.is_(None) | (Showing.ALWAYS.value == SHOWING))
    )
    return (entries.c.story_id <= newest) & (
        ~exists().where(same, member.c.id > newest) | always_shown.exists()
    )


def count_arrivals(db: Connection, user_id: int, view: View, shown_up_to: int) -> int:
    """How many of a view's stories are wholly newer than entry `shown_up_to`."""
    newest = min(shown_up_to, MAX_ID)
    later = entries.c.id > newest, entries.c.story_id > newest
    counted = select(func.count(entries.c.story_id.distinct()))
    return db.scalar(counted.where(*view_conditions(user_id, view), *later)) or 0


def view_conditions(
    user_id: int, view: View, narrowed: bool = False, in_feed: ColumnElement[int] | None = None
) -> list[ColumnElement[bool]]:
    """The entries that put their story in a view, shaped so that an index gives them in order.

    If the caller has `narrowed` them by a better key, sums keep the planner off that index.
    A folder's can be asked for `in_feed`, which must be one of its subscriptions.
    """
    narrowed |= view.topic_id is not None
    user, source = (key + 0 if narrowed else key for key in entries.c["user_id", "subscription_id"])
    own = select(subscriptions.c.id).filter_by(user_id=user_id)
    conditions: list[ColumnElement[bool]]
    if view.subscription_id is not None:
        one = own.filter_by(id=possible_id(view.subscription_id)).scalar_subquery()
        conditions, heading = [source == one], entries.c.heads >= Heads.FEED.value
    elif view.folder_id is not None:
        several = own.filter_by(folder_id=possible_id(view.folder_id))
        conditions = [source.in_(several) if in_feed is None else source == in_feed]
        heading = entries.c.heads >= Heads.FOLDER.value
    elif view.tag is not None:
        tagged = select(entry_tags.c.entry_id).filter_by(user_id=user_id, tag=view.tag)
        conditions = [entries.c.id.in_(tagged)]
    else:
        conditions, heading = [user == user_id], IS_LEAD
    if not view.matches_by_entry:
        conditions.append(heading)
    if view.topic_id is not None:
        conditions.append(entries.c.topic_id == possible_id(view.topic_id))
    if view.heeds_showing:
        conditions.append(~entries.c.story_aside)

    if view.state == "unread":
        conditions.append(IN_UNREAD_STORY)
    elif view.state == "starred":
        conditions.append(entries.c.starred_at.is_not(None))
    elif view.state == "history":
        later = entries.alias()
        read_again = exists().where(
            later.c.story_id == entries.c.story_id, later.c.read_at > entries.c.read_at
        )
        conditions += [entries.c.read_at.is_not(None), ~read_again]
    return conditions
