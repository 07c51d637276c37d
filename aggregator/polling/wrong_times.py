"""Feeds that were scheduled by a clock that ran ahead, or under a longer `max_interval_minutes`."""

from datetime import datetime

from aggregator.clock import CLOCK_SLACK
from aggregator.polling.interval import interval_policy
from aggregator.settings import Settings
from aggregator.store.engine.database import Database
from aggregator.store.feeds.polling import feeds_put_off_too_far, restart_schedules


def reschedule_stalled_feeds(database: Database, settings: Settings, now: datetime) -> None:
    latest = now + CLOCK_SLACK
    with database.read() as db:
        stalled = feeds_put_off_too_far(db, latest, latest + interval_policy(settings).longest_wait)
    if stalled:
        with database.write() as db:
            restart_schedules(db, stalled, now)
