"""Storing another reader's items, each once, with their read state, stars and labels."""

from collections.abc import Sequence
from datetime import datetime

from aggregator.feeds.identity import digest
from aggregator.library.moving.remote import RemoteItem
from aggregator.library.starred import add_labels, star_as_then
from aggregator.store.engine.database import Connection
from aggregator.store.items import moves
from aggregator.store.items.imported_stars import add_imported, entry_traces
from aggregator.store.items.moves import Move, MovedItem
from aggregator.store.reading.rules import flag_entries
from aggregator.store.reading.stories import load_entries
from aggregator.values.starred import Trace, same_items


def store_items(
    db: Connection, move: Move, subscription_id: int | None, page: Sequence[RemoteItem], now: datetime
) -> int:
    """Returns how many were added. With no subscription, they are kept under feeds that are not followed.

    Of an item that came before, only what has been read, starred or labelled there since is taken over.
    """
    listed = {digest(item.id): item for item in page}
    before = moves.load_moved_items(db, move.id, listed)
    entry_of = {key: each.entry_id for key, each in before.items()}
    entry_of |= _here_already(db, move, subscription_id, {k: v for k, v in listed.items() if k not in before})
    new = [key for key in listed if key not in entry_of]
    unread = {place for place, key in enumerate(new) if subscription_id and not listed[key].is_read}
    added = add_imported(db, move.user_id, [listed[key].kept for key in new], now, subscription_id, unread)
    entry_of.update(zip(new, added, strict=True))

    changed, newly_read = {}, []
    for key, item in listed.items():
        state = MovedItem(entry_of[key], item.is_read, item.is_starred, list(item.kept.tags))
        if state == before.get(key):
            continue
        changed[key], was = state, before.get(key) or MovedItem(state.entry_id, False, False, [])
        if state.is_read and not was.is_read and key not in new:
            newly_read.append(state.entry_id)
        if state.is_starred and not was.is_starred:
            star_as_then(db, move.user_id, state.entry_id, item.kept, now)
        add_labels(
            db, move.user_id, state.entry_id, [each for each in state.labels if each not in was.labels]
        )
    still_here = load_entries(db, move.user_id, newly_read)
    flag_entries(db, move.user_id, [entry.id for entry in still_here], skipped=True)
    moves.save_moved_items(db, move.id, changed)
    return len(new)


def _here_already(
    db: Connection, move: Move, subscription_id: int | None, listed: dict[int, RemoteItem]
) -> dict[int, int]:
    """Entries that a poll or a file brought, by the key of the item that each is."""
    if not listed:
        return {}
    items = {key: each.kept.item for key, each in listed.items()}
    traces = {key: Trace.of(item.url, item.title, item.published) for key, item in items.items()}
    links = {trace.link for trace in traces.values()}
    stored = entry_traces(db, move.user_id, links, subscription_id=subscription_id)
    taken = moves.moved_entry_ids(db, move.id) if stored else set()
    return same_items(traces, {key: trace for key, trace in stored.items() if key not in taken})
