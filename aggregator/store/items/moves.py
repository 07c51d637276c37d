"""What has been brought in from the user's accounts with other readers."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from aggregator.store.engine.batches import batches
from aggregator.store.tables.moves import moved_feeds, moved_items, moves
from aggregator.store.tables.subscriptions import subscriptions

_FOLLOWERS = select(subscriptions.c.id).where(
    subscriptions.c.feed_id == bindparam("feed"), ~subscriptions.c.paused
)
_FORGET_SEEN_UNTIL = (
    update(moved_feeds)
    .where(moved_feeds.c.subscription_id.in_(_FOLLOWERS), moved_feeds.c.seen_until.is_not(None))
    .values(seen_until=None)
)


class Move(NamedTuple):
    id: int
    user_id: int
    kind: str
    address: str
    account: str
    by_key: bool
    feeds_listed: int
    feeds_done: int
    added: int
    finished: bool
    problem: str
    notes: list[str]
    changed_at: datetime


class MovedFeed(NamedTuple):
    subscription_id: int | None
    held: bool
    done: bool


class MovedItem(NamedTuple):
    entry_id: int
    is_read: bool
    is_starred: bool
    labels: list[str]


class MovedCounts(NamedTuple):
    items: int
    unread: int
    starred: int


def list_moves(db: Connection, user_id: int) -> list[Move]:
    """The latest first."""
    own = select(*moves.c[Move._fields]).filter_by(user_id=user_id)
    return list(map(Move._make, db.execute(own.order_by(moves.c.changed_at.desc(), moves.c.id.desc()))))


def get_move(db: Connection, move_id: int) -> Move:
    return Move._make(db.execute(select(*moves.c[Move._fields]).filter_by(id=move_id)).one())


def add_move(db: Connection, user_id: int, kind: str, address: str, account: str, now: datetime) -> Move:
    new = insert(moves).values(
        user_id=user_id, kind=kind, address=address, account=account, notes=[], changed_at=now
    )
    return Move._make(db.execute(new.returning(*moves.c[Move._fields])).one())


def update_move(db: Connection, move_id: int, now: datetime, **values: object) -> None:
    db.execute(update(moves).filter_by(id=move_id).values(changed_at=now, **values))


def find_moved_feed(db: Connection, move_id: int, key: int) -> MovedFeed | None:
    row = db.execute(select(*moved_feeds.c[MovedFeed._fields]).filter_by(move_id=move_id, key=key)).first()
    return MovedFeed._make(row) if row else None


def save_moved_feed(db: Connection, move_id: int, key: int, feed: MovedFeed, **more: object) -> None:
    values = feed._asdict() | more
    if not db.execute(update(moved_feeds).filter_by(move_id=move_id, key=key).values(values)).rowcount:
        db.execute(insert(moved_feeds).values(move_id=move_id, key=key, **values))


def reopen_moved_feeds(db: Connection, move_id: int) -> None:
    db.execute(update(moved_feeds).filter_by(move_id=move_id).values(done=False))


def forget_moved_items(db: Connection, move_id: int) -> None:
    db.execute(delete(moved_items).filter_by(move_id=move_id))


def seen_until(db: Connection, subscription_id: int) -> datetime | None:
    latest = select(func.max(moved_feeds.c.seen_until)).where(
        moved_feeds.c.subscription_id == subscription_id
    )
    found: datetime | None = db.scalar(latest)
    return found


def forget_seen_until(db: Connection, feed_id: int) -> None:
    """Once a poll has listed the feed, whatever it adds is new, however it is dated."""
    db.execute(_FORGET_SEEN_UNTIL, {"feed": feed_id})


def load_moved_items(db: Connection, move_id: int, keys: Iterable[int]) -> dict[int, MovedItem]:
    of_move = select(moved_items.c.key, *moved_items.c[MovedItem._fields]).filter_by(move_id=move_id)
    return {
        key: MovedItem(*fields)
        for batch in batches(keys)
        for key, *fields in db.execute(of_move.where(moved_items.c.key.in_(batch)))
    }


def save_moved_items(db: Connection, move_id: int, by_key: Mapping[int, MovedItem]) -> None:
    for batch in batches(by_key):
        db.execute(delete(moved_items).filter_by(move_id=move_id).where(moved_items.c.key.in_(batch)))
        rows = [{"move_id": move_id, "key": key, **by_key[key]._asdict()} for key in batch]
        db.execute(insert(moved_items), rows)


def moved_entry_ids(db: Connection, move_id: int) -> set[int]:
    return set(db.scalars(select(moved_items.c.entry_id).filter_by(move_id=move_id)))


def count_moved(db: Connection, move_id: int) -> MovedCounts:
    """By their state in the other reader."""
    counts = (func.count().filter(each) for each in (~moved_items.c.is_read, moved_items.c.is_starred))
    return MovedCounts._make(
        db.execute(select(func.count(), *counts).where(moved_items.c.move_id == move_id)).one()
    )
