"""Items, which are stored once however many users follow their feed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from isal import isal_zlib
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, delete, exists, insert, or_, select, update

from aggregator.store.engine.batches import id_batches, insert_plain
from aggregator.store.engine.counters import take_ids
from aggregator.store.items.categories import add_categories, replace_categories
from aggregator.store.items.chapters import add_chapters, replace_chapters
from aggregator.store.items.search_index import Indexed, index_items, unindex_items
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.items import item_bodies, items
from aggregator.values import Enclosure, FeedItem, Link

SUMMARY_LENGTH = 280
# A publisher's clock may run a little ahead of ours.
CLOCK_SKEW = timedelta(minutes=10)
_BODY = TypeAdapter(tuple[str, str, list[tuple[str, str]]])  # several times quicker than `json`
_NEWEST = bindparam("newest", type_=feeds.c.last_item_at.type)
_NOTE_NEWEST = (
    update(feeds)
    .where(
        feeds.c.id == bindparam("feed"), or_(feeds.c.last_item_at.is_(None), feeds.c.last_item_at < _NEWEST)
    )
    .values(last_item_at=_NEWEST)
)


@dataclass(frozen=True, slots=True)
class Body:
    content: str
    text: str
    links: tuple[Link, ...]


def add_items(db: Connection, feed_id: int, new: Sequence[FeedItem], now: datetime) -> dict[int, datetime]:
    """Store and index items. Returns their dates by id, in the order given.

    An item with no date, or one in the future, is dated by its arrival.
    """
    if not new:
        return {}
    times = [item.published if item.published and item.published <= now + CLOCK_SKEW else now for item in new]
    # Feeds list their newest item first, and ids should grow with time.
    oldest_first = sorted(range(len(new)), key=lambda place: (times[place], -place))
    id_at = dict(zip(oldest_first, take_ids(db, items, len(new)), strict=True))
    rows = [
        {"id": key, "feed_id": feed_id, "published_at": times[place], "arrived_at": now}
        | _columns(new[place])
        for place, key in id_at.items()
    ]
    db.execute(insert(items), rows)
    insert_plain(db, item_bodies, [(key, _pack(new[at])) for at, key in id_at.items()])
    index_items(db, [Indexed(key, new[at].title, new[at].text) for at, key in id_at.items()])
    add_categories(db, {key: new[at].categories for at, key in id_at.items()})
    add_chapters(db, {key: new[at] for at, key in id_at.items()})
    db.execute(_NOTE_NEWEST, {"feed": feed_id, "newest": max(times)})
    return {id_at[place]: time for place, time in enumerate(times)}


def update_items(db: Connection, edited: Mapping[int, FeedItem], now: datetime) -> None:
    """Replace items in place and queue them for scoring. Their dates and their users' state stay."""
    stored = _as_indexed(db, edited)
    unindex_items(db, stored)
    for item_id, _, _ in stored:
        item = edited[item_id]
        db.execute(update(items).where(items.c.id == item_id).values(edited_at=now, **_columns(item)))
        db.execute(update(item_bodies).where(item_bodies.c.item_id == item_id).values(body=_pack(item)))
    index_items(db, [Indexed(key, edited[key].title, edited[key].text) for key, _, _ in stored])
    replace_categories(db, {key: edited[key].categories for key, _, _ in stored})
    replace_chapters(db, {key: edited[key] for key, _, _ in stored})
    queue_for_scoring(db, edited)


def queue_for_scoring(db: Connection, item_ids: Iterable[int]) -> None:
    for batch in id_batches(item_ids):
        db.execute(
            update(items).where(items.c.id.in_(batch)).values(scored=False, revision=items.c.revision + 1)
        )


def load_bodies(db: Connection, item_ids: Iterable[int]) -> dict[int, Body]:
    return {
        item_id: _unpack(body)
        for batch in id_batches(item_ids)
        for item_id, body in db.execute(select(item_bodies).where(item_bodies.c.item_id.in_(batch)))
    }


def load_items(db: Connection, item_ids: Iterable[int]) -> dict[int, FeedItem]:
    """Their titles, addresses, content and files."""
    stored = select(*items.c["id", "title", "url", "image_url", "enclosures"], item_bodies.c.body)
    return {
        row.id: FeedItem(
            row.title,
            row.url,
            content=_unpack(row.body).content,
            enclosures=tuple(Enclosure(*each) for each in row.enclosures or ()),
            image_url=row.image_url,
        )
        for batch in id_batches(item_ids)
        for row in db.execute(stored.join_from(items, item_bodies).where(items.c.id.in_(batch)))
    }


def delete_unheld_items(db: Connection, item_ids: Iterable[int]) -> int:
    """Delete those of the items that no user has an entry for, and return how many."""
    deleted = 0
    for batch in id_batches(item_ids):
        held = exists().where(entries.c.item_id == items.c.id)
        unheld = db.scalars(select(items.c.id).where(items.c.id.in_(batch), ~held)).all()
        unindex_items(db, _as_indexed(db, unheld))
        db.execute(delete(items).where(items.c.id.in_(unheld)))
        deleted += len(unheld)
    return deleted


def _as_indexed(db: Connection, item_ids: Iterable[int]) -> list[Indexed]:
    stored = select(items.c.id, items.c.title, item_bodies.c.body).join(item_bodies)
    return [
        Indexed(item_id, title, _unpack(body).text)
        for batch in id_batches(item_ids)
        for item_id, title, body in db.execute(stored.where(items.c.id.in_(batch)))
    ]


def _columns(item: FeedItem) -> dict[str, object]:
    return {
        "url": item.url,
        "title": item.title,
        "author": item.author,
        "summary": _summary(item.text),
        "image_url": item.image_url,
        "comments_url": item.comments_url,
        "enclosures": [[each.url, each.type, each.length] for each in item.enclosures] or None,
    }


def _summary(text: str) -> str:
    lead = " ".join(text[: 2 * SUMMARY_LENGTH].split())
    if len(lead) <= SUMMARY_LENGTH:
        return lead
    cut = lead.rfind(" ", SUMMARY_LENGTH - 40, SUMMARY_LENGTH)
    return lead[: cut if cut > 0 else SUMMARY_LENGTH - 1].rstrip(",;:.") + "…"


def _pack(item: FeedItem) -> bytes:
    data = _BODY.dump_json((item.content, item.text, [(link.url, link.anchor) for link in item.links]))
    return isal_zlib.compress(data)  # zlib's format, in a quarter of its time


def _unpack(packed: bytes) -> Body:
    content, text, links = _BODY.validate_json(isal_zlib.decompress(packed))
    return Body(content, text, tuple(Link(url, anchor) for url, anchor in links))
