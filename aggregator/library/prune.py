"""Retention, in transactions short enough that nobody waits."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from threading import Event

from aggregator.settings import Settings
from aggregator.store.accounts.users import list_users
from aggregator.store.engine.database import Database
from aggregator.store.items.retention import Pruned, prune_abandoned_feeds, prune_items, prune_stories
from aggregator.store.links.page_cache import expire_page_cache
from aggregator.store.topics.membership import drop_dead_redirects
from aggregator.store.topics.stances import drop_dead_stances


def prune(database: Database, settings: Settings, now: datetime, stop: Event) -> int:
    """Returns how many items were deleted."""
    with database.write() as db:
        prune_abandoned_feeds(db)
        expire_page_cache(db, now)
        drop_dead_redirects(db)
        drop_dead_stances(db)
        users = list_users(db)
    if not settings.retention.days:
        return 0
    cutoff = now - timedelta(days=settings.retention.days)
    for user in users:
        _in_batches(database, partial(prune_stories, user_id=user.id, cutoff=cutoff), stop)
    return _in_batches(database, partial(prune_items, cutoff=cutoff), stop)


def _in_batches(database: Database, step: Callable[..., Pruned], stop: Event) -> int:
    total = 0
    after: int | None = 0
    while after is not None and not stop.is_set():
        with database.write() as db:
            removed, after = step(db, after=after)
        total += removed
    return total
