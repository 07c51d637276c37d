"""The dates that a query can name."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

_CALENDAR = re.compile(r"([12]\d{3})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", re.ASCII)
_AGO = re.compile(r"(\d{1,4})([hdw])", re.ASCII)
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_DAYS_BACK = {"today": 0, "yesterday": 1}


class Period(NamedTuple):
    start: datetime
    end: datetime  # the first moment after it


def is_period(text: str) -> bool:
    return period(text, datetime(2000, 1, 1, tzinfo=UTC), UTC) is not None


def period(text: str, now: datetime, zone: tzinfo) -> Period | None:
    """A year, a month or a day on the reader's calendar, or the last hours, days or weeks."""
    text = text.lower()
    if ago := _AGO.fullmatch(text):
        return Period(now - int(ago[1]) * _UNITS[ago[2]], datetime.max.replace(tzinfo=UTC))
    if text in _DAYS_BACK:
        text = str(now.astimezone(zone).date() - timedelta(days=_DAYS_BACK[text]))
    if not (named := _CALENDAR.fullmatch(text)):
        return None
    year, month, day = named.groups()
    try:
        start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=zone)
    except ValueError:
        return None
    if day:
        return Period(start, start + timedelta(days=1))
    return Period(start, (start + timedelta(days=31 if month else 366)).replace(day=1))
