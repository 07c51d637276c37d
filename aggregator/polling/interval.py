"""When to poll a feed next."""

import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

# A publisher's hints are obeyed up to these, so that one mistake cannot silence a feed for good.
LONGEST_WAIT = timedelta(days=1)
LONGEST_RETRY_AFTER = timedelta(days=7)

_RECENT_ITEMS = 10
_POLLS_PER_ITEM = 4
_SLOWING = 1.2
_JITTER = 0.1
_MAX_AGE = re.compile(r"""(?:^|[,\s])max-age\s*=\s*"?([0-9]+)""", re.IGNORECASE)
_NO_TIME = timedelta(0)


@dataclass(frozen=True, slots=True)
class IntervalPolicy:
    shortest: timedelta
    longest: timedelta

    def after_news(self, previous: timedelta, dates: Iterable[datetime | None]) -> timedelta:
        """The interval for a feed that has new items: a fraction of the usual gap between them."""
        recent = sorted({date for date in dates if date}, reverse=True)[:_RECENT_ITEMS]
        if len(recent) < 2:
            return self._bounded(previous / 2)
        return self._bounded((recent[0] - recent[-1]) / (len(recent) - 1) / _POLLS_PER_ITEM)

    def after_no_news(self, previous: timedelta) -> timedelta:
        return self._bounded(previous * _SLOWING)

    def after_errors(self, previous: timedelta, count: int) -> timedelta:
        """The wait after `count` failures in a row. It doubles, and is never shorter than usual."""
        doubled: timedelta = self.shortest * 2 ** min(count, 20)
        return max(previous, min(doubled, LONGEST_WAIT))

    def _bounded(self, interval: timedelta) -> timedelta:
        return max(self.shortest, min(interval, self.longest))


def next_poll(now: datetime, interval: timedelta, *hints: timedelta) -> datetime:
    """A time no sooner than the interval or any hint, spread so that feeds do not fall due together."""
    wait = max([interval, *(min(hint, LONGEST_WAIT) for hint in hints)])
    return now + wait * random.uniform(1, 1 + _JITTER)


def freshness(headers: Mapping[str, str], now: datetime) -> timedelta:
    """How long a reply stays fresh, by its Cache-Control or else its Expires."""
    control = headers.get("cache-control", "").lower()
    if "no-cache" in control or "no-store" in control:
        return _NO_TIME
    if match := _MAX_AGE.search(control):
        return max(_NO_TIME, _seconds(match[1]) - _seconds(headers.get("age", "")))
    return _until(headers.get("expires", ""), headers, now)


def retry_after(headers: Mapping[str, str], now: datetime) -> timedelta:
    value = headers.get("retry-after", "").strip()
    return min(_seconds(value) or _until(value, headers, now), LONGEST_RETRY_AFTER)


def _seconds(text: str) -> timedelta:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return _NO_TIME
    return timedelta(seconds=min(float(text), 1e9))


def _until(text: str, headers: Mapping[str, str], now: datetime) -> timedelta:
    # Measured on the server's clock, which may differ from ours.
    moment, sent = _http_date(text), _http_date(headers.get("date", ""))
    return max(_NO_TIME, moment - (sent or now)) if moment else _NO_TIME


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
