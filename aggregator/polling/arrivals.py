"""A stored item's way to its readers, all in the caller's transaction."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from aggregator.reading.rule_engine import apply_rules
from aggregator.store.engine.database import Connection
from aggregator.store.items.arrivals import entries_delivered, users_with_rules_or_imports
from aggregator.store.items.entries import deliver
from aggregator.store.items.imported_stars import drop_second_copies


def hand_out(
    db: Connection, feed_id: int, dates: Mapping[int, datetime], to: Sequence[tuple[int, int]], now: datetime
) -> None:
    """Give each (user, subscription) the items, less those they imported as stars, and run their rules."""
    deliver(db, to, dates, now)
    for user_id in users_with_rules_or_imports(db, feed_id):
        arrived = drop_second_copies(db, user_id, entries_delivered(db, user_id, dates, now))
        apply_rules(db, user_id, arrived, now)
