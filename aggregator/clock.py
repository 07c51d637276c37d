"""The present moment, and the one way that times are printed for programs."""

from datetime import UTC, datetime, timedelta

# Machines' clocks may differ by this much. A past event stored as later was timed by a wrong one.
CLOCK_SLACK = timedelta(minutes=15)


def utc_now() -> datetime:
    return datetime.now(UTC)


def iso_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
