"""Which feeds flood Unread."""

from datetime import datetime, timedelta
from typing import NamedTuple

from aggregator.store.engine.database import Connection
from aggregator.store.feeds.showing import count_shared, fullest_feed, volume
from aggregator.store.feeds.subscriptions import Subscription
from aggregator.values import Showing

FLOOD = 40  # stories a day
_SPAN, _DAY = timedelta(days=7), timedelta(days=1)
# With less, showing only what others carry is as good as keeping the feed out.
_LEAST_SHARED = 0.05


class Flow(NamedTuple):
    """What a feed has brought lately."""

    a_day: float
    shared: float  # the part that other feeds had too
    suggested: Showing | None


class Flood(NamedTuple):
    subscription_id: int
    title: str
    a_day: float


def flow_of(db: Connection, feed: Subscription, now: datetime) -> Flow:
    stories, a_day = _rate(db, feed.id, now)
    shared = count_shared(db, feed.id, now - _SPAN) / stories if stories else 0
    if feed.showing or a_day < FLOOD:
        return Flow(a_day, shared, None)
    return Flow(a_day, shared, Showing.SHARED if shared >= _LEAST_SHARED else Showing.NEVER)


def worst_flood(db: Connection, user_id: int, now: datetime) -> Flood | None:
    """Unread asks on every visit, so only the feed with most in it is measured."""
    fullest = fullest_feed(db, user_id, FLOOD)
    return _flood(db, *fullest, now) if fullest else None


def flood_from(db: Connection, feed: Subscription, now: datetime) -> Flood | None:
    """Unless its reader has chosen for it, or keeps up with it."""
    return None if feed.showing or feed.unread_overall < FLOOD else _flood(db, feed.id, feed.title, now)


def _flood(db: Connection, subscription_id: int, title: str, now: datetime) -> Flood | None:
    _, a_day = _rate(db, subscription_id, now)
    return Flood(subscription_id, title, a_day) if a_day >= FLOOD else None


def _rate(db: Connection, subscription_id: int, now: datetime) -> tuple[int, float]:
    """A new feed's items may cover only a day or two."""
    stories, earliest = volume(db, subscription_id, now - _SPAN)
    return stories, stories / (max(now - (earliest or now), _DAY) / _DAY)
