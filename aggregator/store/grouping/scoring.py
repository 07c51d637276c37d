"""The queue of items to score, and the profiles and vectors kept for the window."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, literal_column, select, true, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.engine.counters import take_ids
from aggregator.store.tables.entries import entries
from aggregator.store.tables.items import counters, items
from aggregator.store.tables.pairs import item_profiles, item_vectors, pairs


class Waiting(NamedTuple):
    id: int
    published_at: datetime
    revision: int


class Scored(NamedTuple):
    id: int
    feed_id: int
    published_at: datetime
    scored_among: int | None  # None, like `profile`, once that has been dropped
    profile: bytes | None


class Header(NamedTuple):
    id: int
    feed_id: int
    published_at: datetime
    title: str
    url: str


class StoredProfile(NamedTuple):
    item_id: int
    published_at: datetime
    scored_among: int
    profile: bytes


class StoredVector(NamedTuple):
    checksum: int
    vector: bytes


_SCORED_BETWEEN = (
    select(
        items.c.id,
        items.c.feed_id,
        items.c.published_at,
        item_profiles.c.scored_among,
        item_profiles.c.profile,
    )
    .outerjoin_from(items, item_profiles)
    .where(items.c.scored, items.c.published_at.between(bindparam("start"), bindparam("end")))
)


def count_waiting(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(items).where(~items.c.scored)) or 0


def waiting_since(db: Connection) -> datetime | None:
    """When the first of the waiting items arrived."""
    first = select(items.c.arrived_at).where(~items.c.scored).order_by(items.c.id).limit(1)
    since: datetime | None = db.scalar(first)
    return since


def waiting_after(db: Connection, item_id: int, limit: int) -> list[int]:
    later = select(items.c.id).where(~items.c.scored, items.c.id > item_id)
    return list(db.scalars(later.order_by(items.c.id).limit(limit)))


def newest_waiting(db: Connection, limit: int) -> list[Waiting]:
    waiting = select(items.c.id, items.c.published_at, items.c.revision).where(~items.c.scored)
    # The sum makes the planner sort the few that wait, not walk every item by date.
    return list(
        map(
            Waiting._make,
            db.execute(waiting.order_by((items.c.published_at + literal_column("0")).desc()).limit(limit)),
        )
    )


def scored_between(db: Connection, start: datetime, end: datetime) -> list[Scored]:
    return list(map(Scored._make, db.execute(_SCORED_BETWEEN, {"start": start, "end": end})))


def newest_item_time(db: Connection) -> datetime | None:
    newest: datetime | None = db.scalar(select(func.max(items.c.published_at)))
    return newest


def load_headers(db: Connection, item_ids: Iterable[int]) -> list[Header]:
    headers = select(*(items.c[name] for name in Header._fields))
    return [
        Header._make(row)
        for batch in id_batches(item_ids)
        for row in db.execute(headers.where(items.c.id.in_(batch)))
    ]


def revisions(db: Connection, item_ids: Iterable[int]) -> dict[int, int]:
    """Of those items that still exist."""
    return {
        key: revision
        for batch in id_batches(item_ids)
        for key, revision in db.execute(select(items.c.id, items.c.revision).where(items.c.id.in_(batch)))
    }


def mark_scored(db: Connection, item_ids: Iterable[int]) -> None:
    for batch in id_batches(item_ids):
        db.execute(update(items).where(items.c.id.in_(batch)).values(scored=True))


def queue_all_for_scoring(db: Connection, since: datetime | None) -> None:
    chosen = true() if since is None else items.c.published_at >= since
    db.execute(update(items).where(chosen).values(scored=False, revision=items.c.revision + 1))
    db.execute(
        update(entries).where(entries.c.item_id.in_(select(items.c.id).where(chosen))).values(held=False)
    )


def batches_scored(db: Connection) -> int:
    """If this changes while a worker computes, another worker got there first."""
    return db.scalar(select(counters.c.value).filter_by(name=pairs.name)) or 0


def count_batch(db: Connection) -> None:
    take_ids(db, pairs, 1)


def replace_profiles(db: Connection, profiles: Sequence[StoredProfile]) -> None:
    for batch in id_batches(profile.item_id for profile in profiles):
        db.execute(delete(item_profiles).where(item_profiles.c.item_id.in_(batch)))
    if profiles:
        db.execute(insert(item_profiles), [profile._asdict() for profile in profiles])


def note_window_size(db: Connection, item_ids: Iterable[int], size: int) -> None:
    for batch in id_batches(item_ids):
        db.execute(update(item_profiles).where(item_profiles.c.item_id.in_(batch)).values(scored_among=size))


def drop_profiles(db: Connection, *, after: datetime | None, before: datetime) -> None:
    published = item_profiles.c.published_at
    db.execute(delete(item_profiles).where(published < before, published > after if after else true()))


def load_vectors(db: Connection, item_ids: Iterable[int]) -> dict[int, StoredVector]:
    return {
        item_id: StoredVector(checksum, vector)
        for batch in id_batches(item_ids)
        for item_id, checksum, vector in db.execute(
            select(item_vectors).where(item_vectors.c.item_id.in_(batch))
        )
    }


def replace_vectors(db: Connection, vectors: Mapping[int, StoredVector]) -> None:
    for batch in id_batches(revisions(db, vectors)):
        db.execute(delete(item_vectors).where(item_vectors.c.item_id.in_(batch)))
        db.execute(insert(item_vectors), [{"item_id": key, **vectors[key]._asdict()} for key in batch])
