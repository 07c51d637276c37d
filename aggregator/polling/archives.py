"""The first poll of a feed that lists its whole archive, which would keep every other writer waiting."""

from collections.abc import Sequence
from datetime import datetime
from threading import Event

from aggregator.polling.ingest import add_new, unseen
from aggregator.polling.pipeline import Polled
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.short_writes import in_short_writes
from aggregator.store.feeds.polling import poll_state_at, poll_states
from aggregator.store.items.sightings import Sighting
from aggregator.values import FeedItem

ARCHIVE_ITEMS = 1000
_ITEMS_A_PIECE = 100


def store_older_items(database: Database, polled: Polled, now: datetime, stop: Event) -> int:
    """Returns how many it stored. The newest are left to be recorded as usual, with the feed's validators.

    So a poll that is cut short here is made again, and finds the rest.
    """
    feed, reply, parsed = polled.feed, polled.reply, polled.parsed
    if feed.succeeded_at or not (reply and parsed) or len(parsed.items) <= ARCHIVE_ITEMS:
        return 0
    if not all(item.published for item in parsed.items):
        return 0  # those are dated as one lot
    with database.read() as db:
        if reply.moved_to and poll_state_at(db, reply.moved_to, feed.owner_id):
            return 0  # it is about to be merged with that feed
        newest_first = sorted(
            unseen(db, feed.id, parsed), key=lambda new: new[0].published or now, reverse=True
        )

    def store(db: Connection, piece: Sequence[tuple[FeedItem, Sighting]]) -> int:
        current = poll_states(db, [feed.id]).get(feed.id)
        if current is None or not current.is_read_like(feed):
            return 0
        add_new(db, feed.id, piece, now)
        return len(piece)

    starts = range(_ITEMS_A_PIECE, len(newest_first), _ITEMS_A_PIECE)
    pieces = [newest_first[start : start + _ITEMS_A_PIECE] for start in reversed(starts)]
    return sum(in_short_writes(database, pieces, store, stop))
