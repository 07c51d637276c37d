"""Asking for feeds to be polled soon."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from aggregator.fetch.messages import server_of
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.holds import load_holds
from aggregator.store.feeds.mailboxes import make_mailboxes_due
from aggregator.store.feeds.polling import feeds_by_id, make_due, retired_among
from aggregator.store.feeds.subscriptions import Subscription


class Refreshed(NamedTuple):
    soon: int
    paused: int
    later: int  # their servers asked us to wait


def refresh(db: Connection, chosen: Sequence[Subscription], now: datetime, *, revive: bool) -> Refreshed:
    """Feeds that are gone for good are passed over, unless they are to be revived."""
    running = {each.feed_id for each in chosen if not each.paused}
    if not revive:
        running -= retired_among(db, running)
    make_due(db, running, now)
    make_mailboxes_due(db, running, now)
    held = {server for server, hold in load_holds(db, now).items() if hold.until > now}
    later = sum(
        (feed.retry_at or now) > now or server_of(feed.url) in held for feed in feeds_by_id(db, running)
    )
    return Refreshed(len(running) - later, sum(each.paused for each in chosen), later)
