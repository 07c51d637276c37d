"""The link graph: which addresses each item has, and which it cites."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, or_, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.links.item_pages import forget_pages
from aggregator.store.tables.items import items
from aggregator.store.tables.pages import citations, item_addresses

# Items join the graph in order of id. Looking only at the latest keeps an idle turn cheap in a large store.
_LAST_ID = select(func.coalesce(func.max(item_addresses.c.item_id), 0)).correlate(None).scalar_subquery()
LATEST_IN_GRAPH = items.c.id.between(_LAST_ID - 20_000, _LAST_ID)


class GraphItem(NamedTuple):
    id: int
    url: str
    edited_at: datetime | None


class Node(NamedTuple):
    item: GraphItem
    address: int | None
    canonical: int | None
    targets: Collection[int]


class Namesake(NamedTuple):
    """Another item at the same address."""

    feed_id: int
    title: str


def items_to_graph(db: Connection) -> list[int]:
    """Items that are new, or edited since their links were read."""
    edited = (
        select(items.c.id)
        .join(item_addresses)
        .where(LATEST_IN_GRAPH, items.c.edited_at.is_distinct_from(item_addresses.c.edited_at))
    )
    return [
        *db.scalars(edited),
        *db.scalars(select(items.c.id).where(items.c.id > _LAST_ID).order_by(items.c.id)),
    ]


def graph_items(db: Connection, item_ids: Iterable[int]) -> list[GraphItem]:
    columns = select(items.c.id, items.c.url, items.c.edited_at)
    return [
        GraphItem._make(row)
        for batch in id_batches(item_ids)
        for row in db.execute(columns.where(items.c.id.in_(batch)))
    ]


def forget_pages_of_moved_items(db: Connection, addresses: dict[int, int | None]) -> None:
    """An item that now points elsewhere has nothing to do with its old page."""
    stored = select(item_addresses.c.item_id, item_addresses.c.address)
    for batch in id_batches(addresses):
        rows = db.execute(stored.where(item_addresses.c.item_id.in_(batch))).all()
        forget_pages(db, (item_id for item_id, address in rows if address != addresses[item_id]))


def save_nodes(db: Connection, nodes: Sequence[Node]) -> None:
    for batch in id_batches(node.item.id for node in nodes):
        for table in (citations, item_addresses):
            db.execute(delete(table).where(table.c.item_id.in_(batch)))
    addresses = [
        {"item_id": item.id, "edited_at": item.edited_at, "address": address, "canonical": canonical}
        for item, address, canonical, _ in nodes
    ]
    edges = [{"item_id": node.item.id, "target": target} for node in nodes for target in node.targets]
    for table, rows in ((item_addresses, addresses), (citations, edges)):
        if rows:
            db.execute(insert(table), rows)


def namesakes(db: Connection, item_id: int, address: int) -> list[Namesake]:
    at_address = or_(item_addresses.c.address == address, item_addresses.c.canonical == address)
    others = (
        select(items.c.feed_id, items.c.title).join(item_addresses).where(at_address, items.c.id != item_id)
    )
    return list(map(Namesake._make, db.execute(others.limit(100))))
