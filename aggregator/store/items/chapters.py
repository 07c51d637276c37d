"""The chapters that feeds give for their episodes."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.playback import item_chapters
from aggregator.values import Chapter, FeedItem


def add_chapters(db: Connection, by_id: Mapping[int, FeedItem]) -> None:
    rows = [
        {"item_id": item_id, "listed": item.chapters, "url": item.chapters_url}
        for item_id, item in by_id.items()
        if item.chapters or item.chapters_url
    ]
    if rows:
        db.execute(insert(item_chapters), rows)


def replace_chapters(db: Connection, by_id: Mapping[int, FeedItem]) -> None:
    for batch in id_batches(by_id):
        db.execute(delete(item_chapters).where(item_chapters.c.item_id.in_(batch)))
    add_chapters(db, by_id)


def load_chapters(db: Connection, item_id: int) -> tuple[tuple[Chapter, ...], str]:
    """Those that are listed, and the address of a file of them."""
    row = db.execute(select(item_chapters).filter_by(item_id=item_id)).first()
    return (tuple(map(Chapter._make, row.listed)), row.url) if row else ((), "")
