"""Letting unread stories expire at the age that their reader chose."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from threading import Event

from aggregator.store.accounts.users import User, get_user, list_users
from aggregator.store.engine.database import Connection, Database
from aggregator.store.reading.expiry import old_unread, skip_stories
from aggregator.store.reading.markings import Marking, undoable

# What arrives already old, from a new feed or a slow one, gets this long to be seen.
_GRACE = timedelta(days=1)
_BATCH = 300


def expire_unread(database: Database, now: datetime, stop: Event) -> None:
    with database.read() as db:
        users = [user.id for user in list_users(db) if _expired(db, user, now, limit=1)]
    while users and not stop.is_set():
        with database.write() as db:
            stories = _expired(db, get_user(db, users[-1]), now, _BATCH)
            skip_stories(db, users[-1], stories)
        if len(stories) < _BATCH:
            users.pop()


def expire_at_once(db: Connection, user_id: int, days: int, now: datetime) -> Marking:
    """For a reader who has just chosen the age."""
    stories = old_unread(db, user_id, now - timedelta(days=days), now)
    with undoable(db, user_id, stories, now) as marking:
        skip_stories(db, user_id, stories)
    return marking


def _expired(db: Connection, user: User, now: datetime, limit: int) -> Sequence[int]:
    days = user.preferences.expire_days
    return old_unread(db, user.id, now - timedelta(days=days), now - _GRACE, limit) if days else []
