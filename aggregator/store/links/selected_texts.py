"""A subscription's selectors, and the full text that they cut for its entries."""

import zlib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, Row, delete, exists, insert, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.entries import entries
from aggregator.store.tables.items import items
from aggregator.store.tables.selectors import page_selectors, selected_texts
from aggregator.values.selectors import NO_SELECTORS, Selectors

_TO_TRY = 20
_SELECTORS = page_selectors.c["to_keep", "to_drop"]
_HAS_FRESH_TEXT = exists().where(selected_texts.c.entry_id == entries.c.id, ~selected_texts.c.is_stale)
_WAITING = (
    select(entries.c.id, *_SELECTORS)
    .join(page_selectors, page_selectors.c.subscription_id == entries.c.subscription_id)
    .where(~_HAS_FRESH_TEXT)
)


def latest_pages(db: Connection, subscription_id: int) -> Sequence[Row[int, int, str, str]]:
    """The `id`, `item_id`, `title` and `url` of entries to try selectors on."""
    listed = select(entries.c.id, entries.c.item_id, items.c.title, items.c.url).join_from(entries, items)
    own = listed.where(entries.c.subscription_id == subscription_id, items.c.url != "")
    return db.execute(own.order_by(entries.c.story_at.desc(), entries.c.id.desc()).limit(_TO_TRY)).all()


def load_selectors(db: Connection, subscription_id: int) -> Selectors:
    row = db.execute(select(*_SELECTORS).filter_by(subscription_id=subscription_id)).first()
    return Selectors(*row) if row else NO_SELECTORS


def save_selectors(db: Connection, subscription_id: int, selectors: Selectors) -> None:
    """Texts that were cut otherwise stay until they are replaced, since their pages may be gone."""
    if selectors == load_selectors(db, subscription_id):
        return
    db.execute(delete(page_selectors).filter_by(subscription_id=subscription_id))
    if any(selectors):
        values = {"to_keep": selectors.keep, "to_drop": selectors.drop}
        db.execute(insert(page_selectors).values(subscription_id=subscription_id, **values))
    own = selected_texts.c.entry_id.in_(select(entries.c.id).filter_by(subscription_id=subscription_id))
    db.execute(update(selected_texts).where(own).values(is_stale=True))


def selectors_waiting(db: Connection, item_id: int) -> dict[int, Selectors]:
    """By entry id, for the item's entries that have no text cut with their present selectors."""
    found = db.execute(_WAITING.where(entries.c.item_id == item_id))
    return {entry_id: Selectors(keep, drop) for entry_id, keep, drop in found}


def load_selected_texts(db: Connection, entry_ids: Iterable[int]) -> dict[int, str]:
    stored = select(selected_texts.c.entry_id, selected_texts.c.body)
    return {
        entry_id: zlib.decompress(body).decode()
        for batch in id_batches(entry_ids)
        for entry_id, body in db.execute(stored.where(selected_texts.c.entry_id.in_(batch)))
    }


def save_selected_text(db: Connection, entry_id: int, html: str) -> None:
    """An entry that was pruned during the request is passed over."""
    forget_selected_text(db, entry_id)
    if db.scalar(select(exists().where(entries.c.id == entry_id))):
        body = zlib.compress(html.encode())
        db.execute(insert(selected_texts).values(entry_id=entry_id, is_stale=False, body=body))


def forget_selected_text(db: Connection, entry_id: int) -> None:
    db.execute(delete(selected_texts).filter_by(entry_id=entry_id))


def forget_selected_texts_of(db: Connection, item_ids: list[int]) -> None:
    held = select(entries.c.id).where(entries.c.item_id.in_(item_ids))
    db.execute(delete(selected_texts).where(selected_texts.c.entry_id.in_(held)))
