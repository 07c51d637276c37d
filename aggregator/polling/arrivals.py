"""A stored item's way to its readers, all in the caller's transaction."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from aggregator.reading.rule_engine import apply_rules
from aggregator.store.engine.database import Connection
from aggregator.store.items.arrivals import entries_delivered, users_with_rules_or_imports
from aggregator.store.items.entries import deliver
from aggregator.store.items.imported_stars import drop_second_copies
from aggregator.store.items.moves import seen_until
from aggregator.store.reading.rules import flag_entries
from aggregator.store.reading.stories import Entry


def hand_out(
    db: Connection, feed_id: int, dates: Mapping[int, datetime], to: Sequence[tuple[int, int]], now: datetime
) -> None:
    """Give each (user, subscription) the items, less those that they imported, and run their rules."""
    deliver(db, to, dates, now)
    for user_id in users_with_rules_or_imports(db, feed_id):
        arrived = drop_second_copies(db, user_id, entries_delivered(db, user_id, dates, now))
        apply_rules(db, user_id, _less_history(db, user_id, arrived), now)


def _less_history(db: Connection, user_id: int, arrived: list[Entry]) -> list[Entry]:
    """A feed may still list what the user's last reader showed and then threw away. That comes as read."""
    until = seen_until(db, arrived[0].subscription_id) if arrived else None
    if until is None:
        return arrived
    old = [entry.id for entry in arrived if entry.published_at < until]
    flag_entries(db, user_id, old, skipped=True, imported=True)
    return [entry for entry in arrived if entry.published_at >= until]
