"""Recording what one poll of a feed found, in the caller's write transaction."""

import hashlib
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import TYPE_CHECKING

from aggregator.feeds.document import ParsedFeed
from aggregator.fetch.messages import Access, Reply, host_of
from aggregator.fetch.waits import freshness, retry_after
from aggregator.lazy import lazy
from aggregator.polling.holds import hold_server
from aggregator.polling.interval import LONGEST_WAIT, interval_policy, spread
from aggregator.polling.validators import validators_after
from aggregator.settings import Settings
from aggregator.store.engine.database import Connection
from aggregator.store.feeds.polling import FeedChanges, PollState, change_feed, poll_state_at

if TYPE_CHECKING:
    from aggregator.polling import ingest
    from aggregator.store.feeds import merge
else:  # most polls have nothing to store, and no feed that moved
    ingest = lazy("aggregator.polling.ingest")
    merge = lazy("aggregator.store.feeds.merge")

_MAX_ADDRESS_LENGTH = 2000


def body_hash(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:32]


def record_success(
    db: Connection,
    settings: Settings,
    feed: PollState,
    reply: Reply,
    parsed: ParsedFeed | None,
    now: datetime,
) -> int:
    """Store the items with the validators that stand for them. Returns how many were new.

    `parsed` is None when the feed has not changed.
    """
    # A site that drops a page often sends it to the home page for good, which is no new address for a list.
    moved_to = reply.moved_to if len(reply.moved_to) <= _MAX_ADDRESS_LENGTH and not feed.recipe else ""
    already_there = poll_state_at(db, moved_to, feed.owner_id) if moved_to else None
    if already_there and already_there.id != feed.id and parsed:
        return _merge(db, settings, feed, already_there, reply, parsed, now)
    added = _store(db, settings, feed, reply, parsed, now)
    if already_there:
        # Merging needs the items, so the next poll must bring them.
        change_feed(db, feed.id, {"etag": "", "last_modified": "", "body_hash": ""})
    elif moved_to:
        # What an administrator allowed does not pass to a host that a public server chose.
        is_trusted = reply.private or host_of(moved_to) == host_of(feed.url)
        change_feed(db, feed.id, {"url": moved_to, "allow_private": feed.allow_private and is_trusted})
    return added


def record_failure(
    db: Connection, settings: Settings, feed: PollState, error: str, reply: Reply | None, now: datetime
) -> None:
    asked = timedelta(0)
    if reply and reply.too_busy:
        asked = retry_after(reply.headers, now)
    failures = feed.failures + 1
    wait = interval_policy(settings).after_errors(timedelta(seconds=feed.interval_seconds), failures)
    next_poll_at = spread(now, max(wait, timedelta(seconds=feed.ttl_seconds)))
    if reply and reply.holds_server_of(feed.url, Access(**feed.access or {})):
        hold_ends = hold_server(db, feed, asked, now)
        if failures == 1:  # it was only unlucky in its place, and keeps its turn
            next_poll_at = hold_ends
    changes: FeedChanges = {
        "error": error,
        "failures": failures,
        "polled_at": now,
        "retry_at": now + asked if asked else None,
        "next_poll_at": max(now + asked, next_poll_at),
        "retired": reply is not None and reply.status == HTTPStatus.GONE,
    }
    change_feed(db, feed.id, changes)


def _store(
    db: Connection,
    settings: Settings,
    feed: PollState,
    reply: Reply,
    parsed: ParsedFeed | None,
    now: datetime,
) -> int:
    policy = interval_policy(settings)
    previous = timedelta(seconds=feed.interval_seconds)
    interval, ttl, added = policy.after_no_news(previous), timedelta(seconds=feed.ttl_seconds), 0
    changes: FeedChanges = {}
    if parsed:
        if added := ingest.ingest(db, feed.id, parsed, now).added:
            interval = policy.after_news(previous, (item.published for item in parsed.items))
        ttl = min(parsed.ttl or timedelta(0), LONGEST_WAIT)
        changes |= {
            "body_hash": body_hash(reply.body),
            "site_url": parsed.site_url,
            "icon_url": parsed.icon_url,
        }
        if parsed.title:
            changes["title"] = parsed.title
    changes |= validators_after(feed, reply, parsed if added else None, now)
    changes |= {
        "is_private": reply.private,
        "ttl_seconds": int(ttl.total_seconds()),
        "interval_seconds": int(interval.total_seconds()),
        "next_poll_at": policy.next_poll(now, interval, ttl, freshness(reply.headers, now)),
        "polled_at": now,
        "succeeded_at": now,
        "retry_at": None,
        "error": None,
        "failures": 0,
        "retired": False,
    }
    change_feed(db, feed.id, changes)
    return added


def _merge(
    db: Connection,
    settings: Settings,
    old: PollState,
    new: PollState,
    reply: Reply,
    parsed: ParsedFeed,
    now: datetime,
) -> int:
    """Both feeds first take in the same reply, so those who move neither miss an item nor get one twice."""
    still_followed = merge.fold_double_subscriptions(db, old.id, new.id)
    added = _store(db, settings, old, reply, parsed, now) if still_followed else 0
    added = max(added, _store(db, settings, new, reply, parsed, now))
    if reply.private:
        change_feed(db, new.id, {"allow_private": True})
    merge.move_subscriptions(db, old.id, new.id)
    return added
