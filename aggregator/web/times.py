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
        self.zone = ZoneInfo(time_zone)
        self.now = now.astimezone(self.zone)

    def ago(self, moment: datetime) -> Markup:
        """A <time> such as "3 h ago" or "in 5 min"; past a day, the date."""
        seconds = int(self.now.timestamp() - moment.timestamp())
        span = abs(seconds)
        if span < _MINUTE:
            return self._element(moment, "just now")
        if span >= _DAY:
            return self._element(moment, self.day(moment))
        amount = f"{span // _MINUTE} min" if span < _HOUR else f"{span // _HOUR} h"
        return self._element(moment, f"{amount} ago" if seconds > 0 else f"in {amount}")

    def at(self, moment: datetime) -> Markup:
        """A <time> such as "2 Mar, 14:05"."""
        return self._element(moment, self._day_and_time(moment))

    def day(self, moment: datetime) -> str:
        local = moment.astimezone(self.zone)
        day = f"{local.day} {_MONTHS[local.month - 1]}"
        return day if local.year == self.now.year else f"{day} {local.year}"

    def _day_and_time(self, moment: datetime) -> str:
        local = moment.astimezone(self.zone)
        return f"{self.day(local)}, {local.hour:02}:{local.minute:02}"

    def _element(self, moment: datetime, text: str) -> Markup:
        return Markup(
            f'<time datetime="{iso_time(moment)}" title="{self._day_and_time(moment)}">{text}</time>'
        )
