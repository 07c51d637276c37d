"""The record of which items each feed has listed."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, insert, literal, or_, select, update

from aggregator.store.engine.batches import batches, id_batches, insert_plain
from aggregator.store.tables.items import items
from aggregator.store.tables.sightings import sightings

_FIELDS = ("guid", "link", "title", "date", "text")
_HISTORY = ("revision", "written", "version")
_OF_FEED = select(*sightings.c[("id", "item_id", "left_at", *_HISTORY, *_FIELDS)]).where(
    sightings.c.feed_id == bindparam("feed")
)
_ANY_OF_FEED, _LISTED = _OF_FEED.limit(1), _OF_FEED.where(sightings.c.left_at.is_(None))


class Sighting(NamedTuple):
    item_id: int | None
    fingerprint: Sequence[int]  # in the order of _FIELDS
    revision: int
    written: int | None  # None, like the version, in the first release's rows
    version: str | None


class Recorded(NamedTuple):
    id: int
    sighting: Sighting
    has_left: bool


def related_sightings(db: Connection, feed_id: int, listed: Sequence[Sequence[int]]) -> list[Recorded]:
    """What the feed listed last time, and older rows that share a field with the items now `listed`."""
    feed = {"feed": feed_id}
    if db.execute(_ANY_OF_FEED, feed).first() is None:
        return []
    rows = {row.id: row for row in db.execute(_LISTED, feed)}
    for batch in batches(listed):
        shares_a_field = or_(
            *(
                sightings.c[name].in_({fingerprint[at] for fingerprint in batch} - {0})
                for at, name in enumerate(_FIELDS)
            )
        )
        departed = _OF_FEED.where(sightings.c.left_at.is_not(None), shares_a_field)
        rows |= {row.id: row for row in db.execute(departed, feed)}
    return [
        Recorded(key, Sighting(item_id, tuple(fingerprint), revision, written, version), left_at is not None)
        for key, item_id, left_at, revision, written, version, *fingerprint in (
            rows[key] for key in sorted(rows)
        )
    ]


def has_sighted(db: Connection, feed_id: int, guid: int) -> bool:
    return bool(db.scalar(select(exists().where(sightings.c.feed_id == feed_id, sightings.c.guid == guid))))


def add_sightings(db: Connection, feed_id: int, by_item: Mapping[int, Sighting]) -> None:
    rows = [(feed_id, key, *fingerprint, *history) for key, (_, fingerprint, *history) in by_item.items()]
    insert_plain(db, sightings, rows, ("feed_id", "item_id", *_FIELDS, *_HISTORY))


def replace_sightings(db: Connection, changed: dict[int, Sighting]) -> None:
    """By row id. Each is listed by its feed again."""
    if changed:
        rows = [{"key": key, "left_at": None, **_columns(each)} for key, each in changed.items()]
        db.execute(update(sightings).where(sightings.c.id == bindparam("key")), rows)


def mark_left(db: Connection, sighting_ids: Iterable[int], now: datetime) -> None:
    for batch in id_batches(sighting_ids):
        db.execute(update(sightings).where(sightings.c.id.in_(batch)).values(left_at=now))


def forget_sightings(db: Connection, feed_id: int, left_before: datetime) -> None:
    """Only of items that are gone: one still stored must be recognised whenever it returns."""
    stored = exists().where(items.c.id == sightings.c.item_id)
    db.execute(delete(sightings).filter_by(feed_id=feed_id).where(sightings.c.left_at < left_before, ~stored))


def inherit_sightings(db: Connection, from_feed_id: int, to_feed_id: int) -> None:
    """For a subscription that moves to another feed row: what it has had is not new there.

    The items stay the first feed's, so the second cannot edit them.
    """
    if db.scalar(select(exists().where(sightings.c.feed_id == to_feed_id))):
        return
    copied = (*_FIELDS, *_HISTORY, "left_at")
    rows = select(literal(to_feed_id), *sightings.c[copied]).where(sightings.c.feed_id == from_feed_id)
    db.execute(insert(sightings).from_select(["feed_id", *copied], rows))


def _columns(sighting: Sighting) -> dict[str, object]:
    item_id, fingerprint, *history = sighting
    return dict(zip(("item_id", *_FIELDS, *_HISTORY), (item_id, *fingerprint, *history), strict=True))
