"""Dates as publishers write them: the standard library reads the standard forms, dateparser the rest."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aggregator.lazy import lazy

if TYPE_CHECKING:
    import dateparser
else:  # it is slow to import, and seldom needed
    dateparser = lazy("dateparser")

# `email` takes a zone that it does not know for UTC, so it gets only those that it knows.
_RFC_822_END = re.compile(r" \d\d[:.]\d\d(?:[:.]\d\d)?(?: (?:[+-]\d{4}|GMT|UTC?|Z|[ECMP][SD]T))?(?: \d{4})?$")
_ASIDES = re.compile(r"^[^\W\d]+\.?, ?| \(.*\)$")  # a weekday may be another language's month
_ALL_DIGITS = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(\d{4})")
# Trying all of dateparser's 200 languages takes seconds.
_LANGUAGES = "en fr de es it pt nl pl cs ru uk tr el fi sv da nb ro hu id vi zh ja ko"
# Zones whose offset depends on the season, which dateparser does not know or takes for winter's.
_REGION = re.compile(
    r" ([A-Z][a-z]+/[A-Z][\w/-]+|[ECMP]T|(?:Eastern|Central|Mountain|Pacific)(?: Standard| Daylight)? Time)$"
)
_US_ZONES = {
    "E": "America/New_York",
    "C": "America/Chicago",
    "M": "America/Denver",
    "P": "America/Los_Angeles",
}
_UNKNOWN_ZONE = re.compile(r"(?<=:\d\d) (?![AP]M$)[A-Z]{2,5}$")
_MOST_MISSES = 20


class DateReader:
    """For one document. dateparser is slow to fail, so it is asked only until it has failed often."""

    def __init__(self) -> None:
        self._misses = 0

    def read(self, text: str) -> datetime | None:
        """The instant in UTC, which is also the zone assumed. None if it is unreadable or a placeholder."""
        if not text:
            return None
        text = " ".join(text.split())[:100]
        with suppress(ValueError, OverflowError, ZoneInfoNotFoundError):
            moment = _standard(text) or self._in_named_zone(text)
            if moment and moment.year > 1970:
                return moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).astimezone(UTC)
        return None

    def _in_named_zone(self, text: str) -> datetime | None:
        if region := _REGION.search(text):
            clock, name = text[: region.start()], region[1]
            local = _standard(clock) or self._written(clock)
            return local and local.replace(tzinfo=ZoneInfo(name if "/" in name else _US_ZONES[name[0]]))
        return self._written(text) or _standard(_UNKNOWN_ZONE.sub("", text))

    def _written(self, text: str) -> datetime | None:
        if self._misses >= _MOST_MISSES or not re.search("[1-9]", text):
            return None
        text = _ASIDES.sub("", text).replace(" IST", " +0530")  # India, not Israel
        digits = _ALL_DIGITS.search(text)
        if digits and digits[2] == ".":
            text = text.replace(digits[0], f"{digits[4]}-{digits[3]}-{digits[1]}")
        elif digits and int(digits[1]) != int(digits[3]) and max(int(digits[1]), int(digits[3])) <= 12:
            return None  # 03/04/2026 could be either month; the time of arrival is a better guess
        settings = {"TIMEZONE": "UTC", "STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"]}
        self._misses += 1
        moment: datetime | None = dateparser.parse(text, languages=_LANGUAGES.split(), settings=settings)
        self._misses -= moment is not None
        return moment


def _standard(text: str) -> datetime | None:
    with suppress(ValueError):
        if _RFC_822_END.search(text):
            return parsedate_to_datetime(text)
    with suppress(ValueError):
        if len(text) == 8 or not text.isdigit():
            return datetime.fromisoformat(text)
    return None
