"""Which feeds to poll, and what each poll leaves on its feed."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from sqlalchemy import Connection, bindparam, case, exists, literal, select, update

from aggregator.store.engine.batches import id_batches
from aggregator.store.tables.base import Time
from aggregator.store.tables.feeds import IS_ON_THE_WEB, feeds
from aggregator.store.tables.subscriptions import subscriptions


class Wanted(NamedTuple):
    id: int
    url: str
    polled_at: datetime | None
    retry_at: datetime | None


class PollState(NamedTuple):
    id: int
    url: str
    owner_id: int
    access: Mapping[str, Any] | None
    allow_private: bool
    etag: str
    last_modified: str
    body_hash: str
    ttl_seconds: int
    interval_seconds: int
    polled_at: datetime | None
    failures: int
    succeeded_at: datetime | None
    read_whole_at: datetime | None
    etag_lies: bool
    last_modified_lies: bool
    recipe: Mapping[str, str] | None = None

    def is_read_like(self, other: "PollState") -> bool:
        return (self.url, self.access, self.recipe) == (other.url, other.access, other.recipe)

    def __repr__(self) -> str:
        return f"PollState(id={self.id})"  # the rest may be secret


class FeedChanges(TypedDict, total=False):
    url: str
    owner_id: int
    access: Mapping[str, Any] | None
    recipe: Mapping[str, str] | None
    allow_private: bool
    is_private: bool
    title: str
    site_url: str
    icon_url: str
    etag: str
    last_modified: str
    body_hash: str
    ttl_seconds: int
    interval_seconds: int
    retry_at: datetime | None
    next_poll_at: datetime
    polled_at: datetime
    succeeded_at: datetime
    error: str | None
    failures: int
    retired: bool
    read_whole_at: datetime
    etag_lies: bool
    last_modified_lies: bool


_WANTED = select(*(feeds.c[name] for name in Wanted._fields)).where(IS_ON_THE_WEB)
_STATES = select(*(feeds.c[name] for name in PollState._fields))
_CHANGE = update(feeds).where(feeds.c.id == bindparam("feed"))
_IS_FOLLOWED = exists().where(
    subscriptions.c.feed_id == feeds.c.id, ~subscriptions.c.paused, ~subscriptions.c.removed
)


def feeds_to_poll(db: Connection, due_by: datetime | None) -> list[Wanted]:
    """Those that are followed and not retired, longest due first. With no time, due or not."""
    statement = _WANTED.where(_IS_FOLLOWED, ~feeds.c.retired).order_by(feeds.c.next_poll_at, feeds.c.id)
    if due_by:
        statement = statement.where(feeds.c.next_poll_at <= due_by)
    return list(map(Wanted._make, db.execute(statement)))


def feeds_by_id(db: Connection, feed_ids: Iterable[int]) -> list[Wanted]:
    """Those of them that are followed, retired or not."""
    return [
        Wanted._make(row)
        for batch in id_batches(feed_ids)
        for row in db.execute(_WANTED.where(feeds.c.id.in_(batch), _IS_FOLLOWED))
    ]


def poll_states(db: Connection, feed_ids: Iterable[int]) -> dict[int, PollState]:
    return {
        row.id: PollState._make(row)
        for batch in id_batches(feed_ids)
        for row in db.execute(_STATES.where(feeds.c.id.in_(batch)))
    }


def poll_state_at(db: Connection, url: str, owner_id: int) -> PollState | None:
    row = db.execute(_STATES.where(feeds.c.url == url, feeds.c.owner_id == owner_id)).first()
    return PollState._make(row) if row else None


def change_feed(db: Connection, feed_id: int, changes: FeedChanges) -> None:
    db.execute(_CHANGE, {"feed": feed_id, **changes})


def feeds_put_off_too_far(db: Connection, last_poll: datetime, next_poll: datetime) -> list[int]:
    """Those polled after the first time, or due after the second though their server did not ask for it."""
    too_far = (feeds.c.polled_at > last_poll) | (
        (feeds.c.next_poll_at > next_poll) & feeds.c.retry_at.is_(None)
    )
    return list(db.scalars(select(feeds.c.id).where(too_far)))


def restart_schedules(db: Connection, feed_ids: Iterable[int], now: datetime) -> None:
    """Make them due, with nothing in their past later than now."""
    past = {
        column.name: case((column > now, literal(now, Time)), else_=column)
        for column in feeds.c["polled_at", "succeeded_at"]
    }
    for batch in id_batches(feed_ids):
        db.execute(update(feeds).where(feeds.c.id.in_(batch)).values(next_poll_at=now, retry_at=None, **past))


def retired_among(db: Connection, feed_ids: set[int]) -> set[int]:
    return feed_ids.intersection(db.scalars(select(feeds.c.id).where(feeds.c.retired)))


def make_due(db: Connection, feed_ids: Iterable[int], now: datetime) -> None:
    for batch in id_batches(feed_ids):
        db.execute(update(feeds).where(feeds.c.id.in_(batch)).values(next_poll_at=now, retired=False))


def put_off_feeds(db: Connection, feed_ids: Iterable[int], until: datetime) -> None:
    for batch in id_batches(feed_ids):
        sooner = update(feeds).where(feeds.c.id.in_(batch), feeds.c.next_poll_at < until)
        db.execute(sooner.values(next_poll_at=until))
