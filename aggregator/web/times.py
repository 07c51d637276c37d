"""Times as one reader sees them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from markupsafe import Markup

from aggregator.clock import iso_time

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
# Spelt out because `strftime` follows the server's locale, and the pages are in English.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class ReaderClock:
    def __init__(self, now: datetime, time_zone: str) -> None:
        self._zone = ZoneInfo(time_zone)
        self._now = now.timestamp()
        self._year = now.astimezone(self._zone).year

    def ago(self, moment: datetime) -> Markup:
        """A <time> such as "3 h ago" or "in 5 min"; past a day, the date."""
        seconds = int(self._now - moment.timestamp())
        span = abs(seconds)
        day, hour = self._day_and_hour(moment)
        if span < _MINUTE:
            text = "just now"
        elif span < _DAY:
            amount = f"{span // _MINUTE} min" if span < _HOUR else f"{span // _HOUR} h"
            text = f"{amount} ago" if seconds > 0 else f"in {amount}"
        else:
            text = day
        return Markup(f'<time datetime="{iso_time(moment)}" title="{day}, {hour}">{text}</time>')

    def at(self, moment: datetime) -> Markup:
        """A <time> such as "2 Mar, 14:05"."""
        day, hour = self._day_and_hour(moment)
        return Markup(f'<time datetime="{iso_time(moment)}">{day}, {hour}</time>')

    def day(self, moment: datetime) -> str:
        return self._day_and_hour(moment)[0]

    def _day_and_hour(self, moment: datetime) -> tuple[str, str]:
        local = moment.astimezone(self._zone)
        day = f"{local.day} {_MONTHS[local.month - 1]}"
        return (
            day if local.year == self._year else f"{day} {local.year}",
            f"{local.hour:02}:{local.minute:02}",
        )
