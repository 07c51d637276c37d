"""The categories that publishers file their items under."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from aggregator.search.words import words_of
from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.items import item_categories


def add_categories(db: Connection, by_item: Mapping[int, Sequence[str]]) -> None:
    rows = [
        {"item_id": item_id, "names": "\n".join(names), "folded": _folded(names)}
        for item_id, names in by_item.items()
        if names
    ]
    if rows:
        db.execute(insert(item_categories), rows)


def replace_categories(db: Connection, by_item: Mapping[int, Sequence[str]]) -> None:
    for batch in id_batches(by_item):
        db.execute(delete(item_categories).where(item_categories.c.item_id.in_(batch)))
    add_categories(db, by_item)


def load_categories(db: Connection, item_ids: Iterable[int]) -> dict[int, list[str]]:
    """Of those items that have any."""
    stored = select(item_categories.c.item_id, item_categories.c.names)
    return {
        item_id: names.split("\n")
        for batch in id_batches(item_ids)
        for item_id, names in db.execute(stored.where(item_categories.c.item_id.in_(batch)))
    }


def has_category(item_id: ColumnElement[int], name: str) -> ColumnElement[bool]:
    """The whole name counts, without its case, accents and punctuation."""
    is_named = item_categories.c.folded.contains(_folded([name]), autoescape=True)
    return exists().where(item_categories.c.item_id == item_id, is_named)


def _folded(names: Sequence[str]) -> str:
    """A name with no words, such as an emoji, stands as it is."""
    return "".join(f"|{' '.join(words_of(name)) or '~' + name}|" for name in names)
