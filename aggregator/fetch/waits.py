"""How long a reply's headers ask us to stay away."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

# So that one mistake cannot silence a site for good.
LONGEST_RETRY_AFTER = timedelta(days=7)
_MAX_AGE = re.compile(r"""(?:^|[,\s])max-age\s*=\s*"?([0-9]+)""", re.IGNORECASE)
_NO_TIME = timedelta(0)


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
    if not (moment := http_date(text)):
        return _NO_TIME
    # Measured on the server's clock, which may differ from ours.
    return max(_NO_TIME, moment - (http_date(headers.get("date", "")) or now))


def http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
