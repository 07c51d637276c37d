"""Whether suggested sites may be visited, and how many."""

from aggregator.settings import Settings

SITES_A_DAY = 10  # for each user


def visits_possible(settings: Settings) -> bool:
    return settings.pages.fetch != "never" and settings.pages.daily_budget > 0
