"""Store what a poll brought: new items once, edited ones in place."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from aggregator.feeds.document import ParsedFeed
from aggregator.polling.arrivals import hand_out
from aggregator.polling.recognising import edited_among, recognise, sighting_of
from aggregator.store.engine.database import Connection
from aggregator.store.engine.shares import for_subscribers
from aggregator.store.feeds.feeds import newest_item_date
from aggregator.store.items.arrivals import followers
from aggregator.store.items.items import add_items, update_items
from aggregator.store.items.moves import forget_seen_until
from aggregator.store.items.sightings import (
    Recorded,
    Sighting,
    add_sightings,
    forget_sightings,
    mark_left,
    related_sightings,
    replace_sightings,
)
from aggregator.values import FeedItem

# How long a pruned item is still recognised after its feed last listed it.
REMEMBERED_FOR = timedelta(days=180)


class Ingested(NamedTuple):
    added: int
    updated: int


def ingest(db: Connection, feed_id: int, parsed: ParsedFeed, now: datetime) -> Ingested:
    if not parsed.items:
        return Ingested(0, 0)  # more often a publisher's hiccup than the end of every item
    items, listed, known, matched = _compare(db, feed_id, parsed)

    edited = edited_among(
        db, [(items[new], known[old].sighting, listed[new]) for new, old in matched.items()]
    )
    if edited:
        update_items(db, edited, now)
    changed = {}
    for new, old in matched.items():
        before = known[old]
        sighting = listed[new]._replace(item_id=before.sighting.item_id)
        if before.has_left or sighting != before.sighting:
            changed[before.id] = sighting
    replace_sightings(db, changed)

    fresh = [new for new in range(len(items)) if new not in matched]
    dated = _dated(db, feed_id, [items[new] for new in fresh], parsed.built)
    add_new(db, feed_id, [(item, listed[new]) for item, new in zip(dated, fresh, strict=True)], now)
    for_subscribers(db, feed_id, partial(forget_seen_until, db, feed_id))

    still_listed = set(matched.values())
    if left := [each.id for at, each in enumerate(known) if at not in still_listed and not each.has_left]:
        mark_left(db, left, now)
        forget_sightings(db, feed_id, now - REMEMBERED_FOR)
    return Ingested(len(fresh), len(edited))


def unseen(db: Connection, feed_id: int, parsed: ParsedFeed) -> list[tuple[FeedItem, Sighting]]:
    """The items that `ingest` would add, in the feed's order."""
    items, listed, _, matched = _compare(db, feed_id, parsed)
    return [pair for at, pair in enumerate(zip(items, listed, strict=True)) if at not in matched]


def add_new(db: Connection, feed_id: int, new: Sequence[tuple[FeedItem, Sighting]], now: datetime) -> None:
    dates = add_items(db, feed_id, [item for item, _ in new], now)
    if dates:
        for_subscribers(db, feed_id, partial(hand_out, db, feed_id, dates, followers(db, feed_id), now))
    add_sightings(db, feed_id, {key: sighting for key, (_, sighting) in zip(dates, new, strict=True)})


def _compare(
    db: Connection, feed_id: int, parsed: ParsedFeed
) -> tuple[list[FeedItem], list[Sighting], list[Recorded], dict[int, int]]:
    """The distinct items, their sightings, the stored sightings, and which of those each item is."""
    items = [item for item, _ in parsed.identified]
    listed = [sighting_of(identity) for _, identity in parsed.identified]
    known = related_sightings(db, feed_id, [each.fingerprint for each in listed])
    return items, listed, known, recognise(db, items, listed, [each.sighting for each in known])


def _dated(db: Connection, feed_id: int, new: list[FeedItem], built: datetime | None) -> list[FeedItem]:
    """Undated items take their feed's build date, unless the publisher has stopped moving it on."""
    if built is None or all(item.published for item in new):
        return new
    newest = newest_item_date(db, feed_id)
    if newest and built <= newest:
        return new
    return [item if item.published else replace(item, published=built) for item in new]
