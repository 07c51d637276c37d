"""The background jobs, and how often each looks for work."""

from datetime import timedelta
from threading import Event

from aggregator.clock import utc_now
from aggregator.jobs.group import group_items
from aggregator.jobs.poll import poll_feeds
from aggregator.jobs.prune import prune
from aggregator.jobs.scheduler import Task
from aggregator.settings import Settings
from aggregator.store.database import Database


def _poll(database: Database, settings: Settings, stop: Event) -> None:
    poll_feeds(database, settings, stop=stop)


def _fetch_pages(database: Database, settings: Settings, stop: Event) -> None:
    from aggregator.jobs.pages import fetch_pages

    fetch_pages(database, settings, utc_now(), stop=stop)


def _prune(database: Database, settings: Settings, stop: Event) -> None:
    prune(database, settings, utc_now(), stop)


TASKS = (
    Task("poll", timedelta(seconds=3), _poll),
    Task("group", timedelta(seconds=2), group_items),
    Task("pages", timedelta(minutes=1), _fetch_pages),
    Task("prune", timedelta(hours=6), _prune),
)
