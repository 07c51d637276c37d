"""The background job that visits the best of each consenting reader's suggested sites."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from itertools import chain, zip_longest
from threading import Event

from aggregator.crawling.crawler import BudgetSpentError, Crawler, SitePausedError
from aggregator.discovery.readers.pool import feed_key, forget_starting_points, pooled_feeds
from aggregator.discovery.readers.suggest import SharedFeed, from_other_readers
from aggregator.discovery.site_visit import visit_feed, visit_site
from aggregator.discovery.suggest import Suggestion, suggestions
from aggregator.discovery.visit_limits import new_sites_left, visits_possible
from aggregator.errors import NotFoundError
from aggregator.fetch.client import Fetcher, fetcher_for
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.discovery import site_visits
from aggregator.store.engine.database import Connection, Database
from aggregator.values.interests import Visit

_VISIT_LIFE = timedelta(days=30)
_BETWEEN_LOOKS = timedelta(hours=1)
_AFTER_A_PAUSE = timedelta(minutes=5)


def visit_suggested_sites(
    database: Database,
    settings: Settings,
    now: datetime,
    stop: Event | None = None,
    fetcher: Fetcher | None = None,
) -> None:
    with database.read() as db:
        if not visits_possible(settings) or not site_visits.users_due(db, now):
            return
    stop = stop or Event()
    with leased(database, settings, "discover") as granted:
        with database.read() as db:
            due = site_visits.users_due(db, now) if granted else []
        for user_id in due:
            # Put off first, so that a fault with one user's sites cannot repeat at every turn.
            with database.write() as db:
                site_visits.look_again_at(db, user_id, now + _BETWEEN_LOOKS)
                site_visits.forget_visits(db, user_id, now - _VISIT_LIFE)
            due_at = _take_turn(database, settings, user_id, now, stop, fetcher)
            with database.write() as db:
                site_visits.look_again_at(db, user_id, due_at)
                forget_starting_points(db, settings)


def _take_turn(
    database: Database,
    settings: Settings,
    user_id: int,
    now: datetime,
    stop: Event,
    fetcher: Fetcher | None,
) -> datetime:
    """Returns when to look again."""
    today = datetime.combine(now.date(), time(), now.tzinfo)
    with database.read() as db:
        queues = suggestions(db, user_id), from_other_readers(db, settings, user_id)
        left, visited_at = new_sites_left(db, settings, user_id, now), site_visits.visit_times(db, user_id)
    queue = [each for each in chain(*zip_longest(*queues)) if each]
    begun = [each for each in queue if each.visit and _goes_on(each.visit, now - visited_at[_key(each)])]
    fresh = [each for each in queue if not each.visit][:left]
    crawler = Crawler(
        database, fetcher or fetcher_for(settings, database.locks), settings.pages.daily_budget, now
    )
    due_at = now + _BETWEEN_LOOKS
    for suggestion in begun + fresh:
        with database.read() as db:
            if stop.is_set() or not site_visits.allows_visits(db, user_id):
                return now
            if _is_withdrawn(db, settings, user_id, suggestion):
                continue
        try:
            with suppress(NotFoundError):
                for visit in (
                    visit_feed(database, crawler, user_id, suggestion)
                    if isinstance(suggestion, SharedFeed)
                    else visit_site(database, crawler, user_id, suggestion)
                ):
                    with database.write() as db:
                        site_visits.save_visit(db, user_id, _key(suggestion), visit, now)
        except SitePausedError:
            due_at = now + _AFTER_A_PAUSE
        except BudgetSpentError:
            return today + timedelta(days=1)
    return due_at


def _key(suggestion: Suggestion | SharedFeed) -> str:
    """A visit that other readers led to is stored apart, so that it never shows among the cited sites."""
    return suggestion.url if isinstance(suggestion, SharedFeed) else suggestion.site


def _is_withdrawn(db: Connection, settings: Settings, user_id: int, each: Suggestion | SharedFeed) -> bool:
    return isinstance(each, SharedFeed) and feed_key(each.url) not in pooled_feeds(db, settings, user_id)


def _goes_on(visit: Visit, age: timedelta) -> bool:
    """A site with a passing fault is tried again after an hour, and then ever more rarely."""
    return bool(visit.to_try) or (visit.will_be_repeated and age >= _BETWEEN_LOOKS * 4 ** (visit.faults - 1))
