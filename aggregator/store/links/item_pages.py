"""What items' own pages gave: evidence for grouping, and full text for reading."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, Table, delete, exists, insert, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.items.items import load_bodies
from aggregator.store.links.selected_texts import forget_selected_texts_of, load_selected_texts
from aggregator.store.reading.stories import Entry
from aggregator.store.tables.items import items
from aggregator.store.tables.pages import item_full_texts, item_pages
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.values import Link
from aggregator.values.citations import ItemPage

_ITEM_PAGE = TypeAdapter(ItemPage)


@dataclass(frozen=True, slots=True)
class PageEvidence:
    links: tuple[tuple[Link, ...], ...]  # by level, from level 1, which includes the content's own
    canonical_url: str
    text: str


def page_evidence(db: Connection, item_ids: Iterable[int]) -> dict[int, PageEvidence]:
    """For those of the items whose page has been fetched."""
    pages = load_item_pages(db, item_ids)
    evidence = {}
    for item_id, body in load_bodies(db, pages).items():
        page = pages[item_id]
        first = {link.url: Link(link.url, link.anchor) for link in page.links}
        first |= {link.url: link for link in body.links}
        deeper = (tuple(Link(link.url, link.anchor) for link in level) for level in page.deeper)
        evidence[item_id] = PageEvidence((tuple(first.values()), *deeper), page.canonical_url, page.text)
    return evidence


def load_item_pages(db: Connection, item_ids: Iterable[int]) -> dict[int, ItemPage]:
    return {item_id: _ITEM_PAGE.validate_json(body) for item_id, body in _load(db, item_pages, item_ids)}


def save_item_page(db: Connection, item_id: int, page: ItemPage | None, now: datetime) -> None:
    """None records a failure."""
    _save(db, item_pages, item_id, _ITEM_PAGE.dump_json(page) if page else None, now)


def full_texts(db: Connection, item_ids: Iterable[int]) -> dict[int, str]:
    """Sanitised HTML, for those of the items that have any."""
    return {item_id: body.decode() for item_id, body in _load(db, item_full_texts, item_ids)}


def entry_full_texts(db: Connection, entries: Sequence[Entry]) -> dict[int, str]:
    """By entry id: what the user's own selectors cut, or else the shared full text."""
    shared = full_texts(db, (each.item_id for each in entries))
    found = {each.id: shared[each.item_id] for each in entries if each.item_id in shared}
    return found | load_selected_texts(db, (each.id for each in entries))


def entry_contents(db: Connection, entries: Sequence[Entry]) -> dict[int, str]:
    """HTML by entry id. Full texts are shared, so one is given only if the user's own feed is set to it."""
    wanting = select(subscriptions.c.id).where(subscriptions.c.full_text)
    always = set(db.scalars(wanting.where(subscriptions.c.user_id.in_({each.user_id for each in entries}))))
    fetched = entry_full_texts(db, [each for each in entries if each.subscription_id in always])
    bodies = load_bodies(db, (each.item_id for each in entries if each.id not in fetched))
    return {each.id: fetched.get(each.id) or bodies[each.item_id].content for each in entries}


def save_full_text(db: Connection, item_id: int, html: str | None, now: datetime) -> None:
    """None records a failure."""
    _save(db, item_full_texts, item_id, html.encode() if html else None, now)


def forget_pages(db: Connection, item_ids: Iterable[int]) -> None:
    for batch in id_batches(item_ids):
        for table in (item_pages, item_full_texts):
            db.execute(delete(table).where(table.c.item_id.in_(batch)))
        forget_selected_texts_of(db, batch)


def _load(db: Connection, table: Table, item_ids: Iterable[int]) -> Iterator[tuple[int, bytes]]:
    fetched = select(table.c.item_id, table.c.body).where(table.c.body.is_not(None))
    for batch in id_batches(item_ids):
        for item_id, body in db.execute(fetched.where(table.c.item_id.in_(batch))).all():
            yield item_id, zlib.decompress(body)


def _save(db: Connection, table: Table, item_id: int, body: bytes | None, now: datetime) -> None:
    """A failure never replaces a success, and an item pruned during the request is passed over."""
    succeeded = exists().where(table.c.item_id == item_id, table.c.body.is_not(None))
    if db.scalar(select(exists().where(items.c.id == item_id))) and (
        body or not db.scalar(select(succeeded))
    ):
        db.execute(delete(table).filter_by(item_id=item_id))
        db.execute(insert(table).values(item_id=item_id, tried_at=now, body=body and zlib.compress(body)))
