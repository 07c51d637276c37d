"""Keeping the link graph up with the items. It makes no requests, and runs apart from polls."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import chain, islice
from threading import Event

from aggregator.grouping.urls import canonical_url, is_home_page
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.short_writes import in_short_writes
from aggregator.store.items.items import load_bodies
from aggregator.store.links import citations, neighbours
from aggregator.store.links.item_pages import load_item_pages

MAX_CITATIONS = 50  # of one item
_ITEMS_AT_ONCE = 50
_STEPS_AROUND = 3
_MOST_EDGES_AROUND = 2_000


def update_link_graph(database: Database, stop: Event | None = None) -> int:
    """Add new and edited items, and return how many there were."""
    with database.write() as db:  # or an item with a lower id than these might still be on its way
        waiting = citations.items_to_graph(db)
    written = in_short_writes(database, batches(waiting, _ITEMS_AT_ONCE), add_to_graph, stop)
    return min(len(written) * _ITEMS_AT_ONCE, len(waiting))


def add_to_graph(db: Connection, item_ids: Iterable[int]) -> None:
    """Replace the items' edges with those of their content and their fetched page."""
    items = citations.graph_items(db, item_ids)
    addresses = {item.id: address_key(item.url) for item in items}
    citations.forget_pages_of_moved_items(db, addresses)
    bodies, pages = load_bodies(db, addresses), load_item_pages(db, addresses)
    nodes = []
    for item in items:
        page = pages.get(item.id)
        canonical = address_key(page.canonical_url) if page else None
        urls = [link.url for link in bodies[item.id].links]
        urls += [link.url for link in page.links] if page else []
        keys = dict.fromkeys(map(address_key, urls[: 2 * MAX_CITATIONS]))
        targets = [key for key in keys if key and key not in (addresses[item.id], canonical)]
        nodes.append(citations.Node(item, addresses[item.id], canonical, targets[:MAX_CITATIONS]))
    citations.save_nodes(db, nodes)


def edges_around(db: Connection, user_id: int, urls: Iterable[str]) -> dict[tuple[int, int], int]:
    """The user's links nearest to these pages, nearest first, each with the item that it came from."""
    edges: dict[tuple[int, int], int] = {}
    reached = frontier = {key for url in urls if (key := address_key(url))}
    for _ in range(_STEPS_AROUND):
        telling = neighbours.telling_addresses(db, user_id, frontier)
        links = neighbours.links_touching(db, user_id, telling if edges else frontier)[:_MOST_EDGES_AROUND]
        edges |= {(link.source, link.target): link.item_id for link in links}
        if len(edges) >= _MOST_EDGES_AROUND:
            break
        frontier = {end for edge in edges for end in edge} - reached
        reached = reached | frontier
    for item_id, page in load_item_pages(db, set(edges.values())).items():
        for link in chain.from_iterable(page.deeper):
            if (source := address_key(link.found_on)) and (target := address_key(link.url)):
                edges.setdefault((source, target), item_id)
    return dict(islice(edges.items(), _MOST_EDGES_AROUND))


def address_key(url: str) -> int | None:
    """The number that variants of a URL share. A home page has none: it is about everything."""
    address = canonical_url(url)
    return hash_key(address) if address and not is_home_page(address) else None


def hash_key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
