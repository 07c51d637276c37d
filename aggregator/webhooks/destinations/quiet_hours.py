"""The hours of each day in which no notice is sent."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from aggregator.errors import InputError
from aggregator.values.destinations import Choices

_TIME = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]")


def check_quiet_hours(choices: Choices) -> None:
    start, end = choices.quiet_from, choices.quiet_until
    if (start or end) and not (_TIME.fullmatch(start) and _TIME.fullmatch(end) and start != end):
        raise InputError("Quiet hours need two different times, such as 22:00 and 07:00, or none.")


def end_of_quiet(choices: Choices, time_zone: str, now: datetime) -> datetime | None:
    """None unless it is quiet now."""
    if not choices.quiet_from:
        return None
    start, end = time.fromisoformat(choices.quiet_from), time.fromisoformat(choices.quiet_until)
    local = now.astimezone(ZoneInfo(time_zone))
    has_begun, has_ended = local.time() >= start, local.time() >= end
    if not ((has_begun and not has_ended) if start < end else (has_begun or not has_ended)):
        return None
    day = local.date() + timedelta(days=has_ended)
    # In the hour that the clocks repeat, the end may have come once already.
    return datetime.combine(day, end.replace(fold=local.fold), local.tzinfo).astimezone(UTC)
