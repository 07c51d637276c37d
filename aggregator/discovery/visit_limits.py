"""Whether suggested sites may be visited, and how many."""

from datetime import datetime

from aggregator.settings import Settings
from aggregator.store.discovery.site_visits import visit_times
from aggregator.store.engine.database import Connection
from aggregator.store.links.page_cache import requests_made

SITES_A_DAY = 10  # for each user


def visits_possible(settings: Settings) -> bool:
    return settings.pages.fetch != "never" and settings.pages.daily_budget > 0


def new_sites_left(db: Connection, settings: Settings, user_id: int, now: datetime) -> int:
    """For the rest of the UTC day. None once the installation's budget of pages is spent."""
    if requests_made(db, now) >= settings.pages.daily_budget:
        return 0
    return max(SITES_A_DAY - sum(at.date() == now.date() for at in visit_times(db, user_id).values()), 0)
