"""The time zones that a form may offer."""

from functools import cache
from zoneinfo import available_timezones

from aggregator.errors import InputError


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def check_time_zone(name: str) -> str:
    if name not in time_zones():
        raise InputError(f"There is no time zone called {name[:60]}. Choose one such as Europe/Paris.")
    return name
