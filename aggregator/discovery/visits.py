"""The background job that visits the best of each consenting reader's suggested sites."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from threading import Event

from aggregator.crawling.crawler import BudgetSpentError, Crawler, SitePausedError
from aggregator.discovery.site_visit import visit_site
from aggregator.discovery.suggest import suggestions
from aggregator.discovery.visit_limits import new_sites_left, visits_possible
from aggregator.errors import NotFoundError
from aggregator.fetch.client import Fetcher, fetcher_for
from aggregator.processes.leases import leased
from aggregator.settings import Settings
from aggregator.store.discovery import site_visits
from aggregator.store.engine.database import Database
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
        queue = suggestions(db, user_id)
        left, visited_at = new_sites_left(db, settings, user_id, now), site_visits.visit_times(db, user_id)
    begun = [each for each in queue if each.visit and _goes_on(each.visit, now - visited_at[each.site])]
    fresh = [each for each in queue if not each.visit][:left]
    crawler = Crawler(
        database, fetcher or fetcher_for(settings, database.locks), settings.pages.daily_budget, now
    )
    due_at = now + _BETWEEN_LOOKS
    for suggestion in begun + fresh:
        with database.read() as db:
            if stop.is_set() or not site_visits.allows_visits(db, user_id):
                return now
        try:
            with suppress(NotFoundError):
                for visit in visit_site(database, crawler, user_id, suggestion):
                    with database.write() as db:
                        site_visits.save_visit(db, user_id, suggestion.site, visit, now)
        except SitePausedError:
            due_at = now + _AFTER_A_PAUSE
        except BudgetSpentError:
            return today + timedelta(days=1)
    return due_at


def _goes_on(visit: Visit, age: timedelta) -> bool:
    """A site with a passing fault is tried again after an hour, and then ever more rarely."""
    return bool(visit.to_try) or (visit.will_be_repeated and age >= _BETWEEN_LOOKS * 4 ** (visit.faults - 1))
