"""The job that undoes the work of a clock that ran ahead, so that no stored time stalls anything."""

from dataclasses import replace
from datetime import datetime
from threading import Event

from aggregator.digest.schedule import next_due
from aggregator.polling.wrong_times import reschedule_stalled_feeds
from aggregator.settings import Settings
from aggregator.store.accounts.users import get_user
from aggregator.store.engine.database import Connection, Database
from aggregator.store.engine.wrong_times import bring_back, columns_ahead, users_with_digests_ahead
from aggregator.store.outputs.digests import get_digest, save_digest


def correct_stored_times(database: Database, settings: Settings, now: datetime, stop: Event) -> None:
    reschedule_stalled_feeds(database, settings, now)
    with database.read() as db:
        columns, has_digests = columns_ahead(db, now), bool(users_with_digests_ahead(db, now))
    if has_digests:
        with database.write() as db:
            _reschedule_digests(db, now)
    for column in columns:
        if not stop.is_set():
            with database.write() as db:
                bring_back(db, column, now)


def _reschedule_digests(db: Connection, now: datetime) -> None:
    for user_id in users_with_digests_ahead(db, now):
        digest = get_digest(db, get_user(db, user_id))
        digest = replace(digest, served_at=None, sent_at=digest.sent_at and min(digest.sent_at, now))
        save_digest(db, replace(digest, due_at=next_due(digest, now)))
