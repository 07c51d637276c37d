"""Moments in a recording, as addresses and publishers write them."""

import re
from urllib.parse import parse_qsl, urlsplit

CLOCK = r"(?:\d{1,2}:)?\d{1,3}:[0-5]\d"
_DURATION = re.compile(r"(?:(\d{1,3})h)?(?:(\d{1,4})m)?(?:(\d{1,6})(?:\.\d*)?s?)?", re.A)


def start_in(url: str) -> int:
    """Where a video's address says to start, in seconds."""
    parts = urlsplit(url)
    # Flash players' addresses have their options straight after the path.
    options = dict(parse_qsl("&".join((parts.path, parts.query, parts.fragment))))
    found = _DURATION.fullmatch(options.get("start") or options.get("t", ""))
    hours, minutes, seconds = map(int, found.groups("0")) if found else (0, 0, 0)
    return 3600 * hours + 60 * minutes + seconds


def seconds_in(clock: str) -> int | None:
    """Of `1:02:03.5`, `2:03` or `123`."""
    found = re.fullmatch(rf"({CLOCK}|\d{{1,6}})(?:\.\d*)?", clock.strip(), re.A)
    return found and sum(int(part) * 60**at for at, part in enumerate(reversed(found[1].split(":"))))


def as_clock(seconds: int) -> str:
    minutes, second = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
