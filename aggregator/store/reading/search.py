"""Searching a user's items, with the results as stories.

Sorting every match of a common word would read the whole index. So matches are taken a window at a
time, by their arrival, and each window is shown by date. A story belongs to its first window.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, FromClause, Select, select

from aggregator.errors import InputError
from aggregator.search.highlights import Highlighter, Piece
from aggregator.search.query import Query
from aggregator.store.engine.batches import MAX_ID
from aggregator.store.items.items import load_bodies
from aggregator.store.items.search_index import look_up
from aggregator.store.reading.search_filters import filter_conditions
from aggregator.store.reading.stories import Entry, Story, load_stories
from aggregator.store.reading.views import PAGE_SIZE, Cursor
from aggregator.store.tables.entries import IN_UNREAD_STORY, entries
from aggregator.store.tables.subscriptions import subscriptions

WINDOW = 400


class Hit(NamedTuple):
    story: Story
    entry: Entry  # the lead if it matches, else the first that does
    title: list[Piece]
    passage: list[Piece]


class Place(NamedTuple):
    """The last story of a page, and the ids that bound its window. As a string, it is safe in a URL."""

    low: int
    high: int
    last: Cursor

    def __str__(self) -> str:
        return f"{self.low}.{self.high}.{self.last}"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            *bounds, last = text.split(".")
            low, high = (min(max(int(bound), 0), MAX_ID) for bound in bounds)
        except ValueError as error:
            raise InputError("That is not a position in a list of results.") from error
        return cls(low, high, Cursor.parse(last))


class Results(NamedTuple):
    hits: list[Hit]
    next: Place | None


def search(
    db: Connection,
    user_id: int,
    query: Query,
    after: Place | None = None,
    limit: int = PAGE_SIZE,
    *,
    oldest_first: bool = False,
) -> Results:
    if not query:
        return Results([], None)
    key, matches = _matches(db, user_id, query)
    order, follows = (key.asc(), operator.gt) if oldest_first else (key.desc(), operator.lt)
    low, high, shown = 0, MAX_ID, set()
    if after:
        low, high = after.low, after.high
        passed = key < low if oldest_first else key > high
        shown = {row.story_id for row in db.execute(matches.where(passed))}
    found: list[tuple[Place, set[int]]] = []
    while len(found) <= limit and low <= high:
        window = matches.where(key.between(low, high))
        rows = db.execute(window if after else window.order_by(order).limit(WINDOW)).all()
        if not after and len(rows) == WINDOW:
            low, high = (low, rows[-1].key) if oldest_first else (rows[-1].key, high)
        members = defaultdict(set)
        for _, entry_id, story_id, story_at in rows:
            if story_id not in shown:
                members[story_at, story_id].add(entry_id)
        to_come = [each for each in members if not after or follows(each, after.last)]
        to_come.sort(reverse=not oldest_first)
        found += [(Place(low, high, Cursor(*each)), members[each]) for each in to_come[: limit + 1]]
        shown.update(story_id for _, story_id in members)
        low, high = (high + 1, MAX_ID) if oldest_first else (0, low - 1)
        after = None
    page = {place.last.story_id: matched for place, matched in found[:limit]}
    return Results(_hits(db, user_id, query, page), found[limit - 1][0] if len(found) > limit else None)


def unread_matches(db: Connection, user_id: int, query: Query, shown_up_to: int = MAX_ID) -> Sequence[int]:
    """The unread stories that the query found when `shown_up_to` was the newest entry."""
    if not query:
        return []
    _, matches = _matches(db, user_id, query, unread_only=True)
    shown = matches.where(entries.c.id + 0 <= min(shown_up_to, MAX_ID))
    return db.scalars(shown.with_only_columns(entries.c.story_id + 0).distinct()).all()


def matching_among(db: Connection, user_id: int, query: Query, among: Sequence[Entry]) -> set[int]:
    """The ids of those that meet the query."""
    if not among:
        return set()
    key, matches = _matches(db, user_id, query)
    lowest = min(entry.item_id if query.required else entry.id for entry in among)
    return {row.id for row in db.execute(matches.where(key >= lowest))} & {entry.id for entry in among}


def _matches(
    db: Connection, user_id: int, query: Query, unread_only: bool = False
) -> tuple[ColumnElement[int], Select[*tuple[Any, ...]]]:
    """The matching entries, and an id that grows with arrival and that an index gives in order."""
    conditions = filter_conditions(db, user_id, query.filters)
    on_sqlite = db.dialect.name == "sqlite"
    key: ColumnElement[int] = entries.c.id
    source: FromClause = entries
    owner: ColumnElement[int] = entries.c.user_id
    if query.required:
        index = look_up(db, query.required, query.excluded)
        key = index.c.item_id
        item_id: ColumnElement[int] = key
        if on_sqlite:  # the sums leave it one plan: walk the text index, and look up each item's entry
            item_id, owner = item_id + 0, owner + 0
        source = index.join(entries, entries.c.item_id == item_id)
    elif query.excluded:
        index = look_up(db, [query.excluded])
        unwanted = select(index.c.item_id)
        if on_sqlite:
            conditions.append(entries.c.item_id.not_in(unwanted))
        else:  # PostgreSQL's NOT IN turns quadratic once its list outgrows memory
            conditions.append(~unwanted.where(index.c.item_id == entries.c.item_id).exists())
    if unread_only:
        conditions.append(IN_UNREAD_STORY)
        if not query.required:  # going by subscription reaches the index of unread entries
            owner = owner + 0
            conditions.append(
                entries.c.subscription_id.in_(select(subscriptions.c.id).filter_by(user_id=user_id))
            )
    columns = (key.label("key"), entries.c.id, entries.c.story_id, entries.c.story_at)
    return key, select(*columns).select_from(source).where(owner == user_id, *conditions)


def _hits(db: Connection, user_id: int, query: Query, matched: dict[int, set[int]]) -> list[Hit]:
    chosen = [
        (story, next(entry for entry in (*story.entries, *story.hidden) if entry.id in matched[story.id]))
        for story in load_stories(db, user_id, list(matched))
    ]
    bodies = load_bodies(db, (entry.item_id for _, entry in chosen))
    highlight = Highlighter(query)
    return [
        Hit(story, entry, highlight.whole(entry.title), highlight.passage(bodies[entry.item_id].text))
        for story, entry in chosen
    ]
