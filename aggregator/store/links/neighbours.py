"""The link graph as one user may see it: only their own items, less those they have hidden or muted."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, select

from aggregator.store.engine.batches import batches, id_batches
from aggregator.store.tables.entries import entries, owned_by
from aggregator.store.tables.pages import citations, item_addresses
from aggregator.store.tables.pairs import pairs
from aggregator.values import PairKind

# Beyond these numbers of citing stories, an address is a footer or a standing reference.
_MOST_CITERS_IN_A_FEED = 3
_MOST_CITERS = 12


class Edge(NamedTuple):
    story_id: int
    address: int


class ItemLink(NamedTuple):
    item_id: int
    source: int
    target: int


def telling_addresses(db: Connection, user_id: int, addresses: Collection[int]) -> set[int]:
    """Those that few enough of the user's stories cite for a citation to mean something."""
    citers = _cited_by(user_id).add_columns(func.count(entries.c.story_id.distinct()))
    common: set[int] = set()
    for batch in batches(addresses):
        counted = citers.where(citations.c.target.in_(batch))
        for query, most in (
            (counted, _MOST_CITERS),
            (counted.group_by(entries.c.subscription_id), _MOST_CITERS_IN_A_FEED),
        ):
            common.update(address for address, stories in db.execute(query) if stories > most)
    return set(addresses) - common


def cited_across_feeds(db: Connection, user_id: int, addresses: Collection[int]) -> set[int]:
    """Those that more than one of the user's feeds cites."""
    shared = _cited_by(user_id).having(func.count(entries.c.subscription_id.distinct()) > 1)
    return {
        each
        for batch in batches(addresses)
        for each in db.scalars(shared.where(citations.c.target.in_(batch)))
    }


def stories_citing(db: Connection, user_id: int, addresses: Collection[int]) -> set[Edge]:
    return set(_edges(db, user_id, citations.c.item_id, citations.c.target, addresses))


def stories_at(db: Connection, user_id: int, addresses: Collection[int]) -> set[Edge]:
    columns = (item_addresses.c.address, item_addresses.c.canonical)
    return {
        edge
        for column in columns
        for edge in _edges(db, user_id, item_addresses.c.item_id, column, addresses)
    }


def cited_by_stories(db: Connection, user_id: int, story_ids: Collection[int]) -> set[Edge]:
    cited = select(entries.c.story_id, citations.c.target).join(
        citations, citations.c.item_id == entries.c.item_id
    )
    return {
        Edge._make(row)
        for batch in id_batches(story_ids)
        for row in db.execute(cited.where(_is_own(user_id), entries.c.story_id.in_(batch)))
    }


def links_touching(db: Connection, user_id: int, addresses: Collection[int]) -> list[ItemLink]:
    """The links of the user's items that lead from or to any of the addresses."""
    source = item_addresses.c.address
    links = (
        select(citations.c.item_id, source, citations.c.target)
        .join(item_addresses, item_addresses.c.item_id == citations.c.item_id)
        .join(entries, entries.c.item_id == citations.c.item_id)
        .where(_is_own(user_id), source.is_not(None))
    )
    return [
        ItemLink._make(row)
        for batch in batches(addresses)
        for end in (source, citations.c.target)
        for row in db.execute(links.where(end.in_(batch)))
    ]


def stories_worded_alike(
    db: Connection, user_id: int, item_ids: Collection[int], least: float
) -> dict[int, float]:
    """Each story's best score against any of the items."""
    best: dict[int, float] = {}
    for near, far in ((pairs.c.first, pairs.c.second), (pairs.c.second, pairs.c.first)):
        scored = select(entries.c.story_id, pairs.c.score).join(entries, entries.c.item_id == far)
        scored = scored.where(_is_own(user_id), pairs.c.kind == PairKind.REPORT, pairs.c.score >= least)
        for batch in id_batches(item_ids):
            for story_id, score in db.execute(scored.where(near.in_(batch))):
                best[story_id] = max(score, best.get(story_id, 0))
    return best


def _edges(
    db: Connection,
    user_id: int,
    item_id: ColumnElement[int],
    address: ColumnElement[int],
    wanted: Collection[int],
) -> Iterator[Edge]:
    edges = select(entries.c.story_id, address).where(entries.c.item_id == item_id, _is_own(user_id))
    for batch in batches(wanted):
        yield from map(Edge._make, db.execute(edges.where(address.in_(batch))))


def _cited_by(user_id: int) -> Select[Any]:
    cited = select(citations.c.target).join(entries, entries.c.item_id == citations.c.item_id)
    return cited.where(_is_own(user_id)).group_by(citations.c.target)


def _is_own(user_id: int) -> ColumnElement[bool]:
    return owned_by(user_id) & ~entries.c.hidden & ~entries.c.muted
