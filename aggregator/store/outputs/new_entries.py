"""What has arrived since a digest, feed or webhook last looked, and is ready to be passed on."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select, union_all

from aggregator.clock import CLOCK_SLACK
from aggregator.store.reading.stories import newest_entry_id
from aggregator.store.tables.entries import AWAITS_TOPIC, entries

# Past this, grouping has stalled, and a repeat is better than silence.
_PATIENCE = timedelta(minutes=30)


def grouped_up_to(db: Connection, user_id: int, now: datetime) -> int:
    """The last entry before any that awaits its story or topic, and so may yet prove a repeat or be muted."""
    recent = select(entries.c.id).where(
        entries.c.user_id == user_id, entries.c.arrived_at.between(now - _PATIENCE, now + CLOCK_SLACK)
    )
    waiting = db.scalars(union_all(recent.where(~entries.c.linked), recent.where(AWAITS_TOPIC)))
    first = min(waiting, default=None)
    return first - 1 if first else newest_entry_id(db, user_id)


def entry_ids_after(db: Connection, user_id: int, after: int, limit: int) -> list[int]:
    """In order of arrival."""
    later = select(entries.c.id).where(entries.c.user_id == user_id, entries.c.id > after)
    return list(db.scalars(later.order_by(entries.c.id).limit(limit)))
