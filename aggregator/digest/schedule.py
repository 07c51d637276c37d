"""When a digest is due."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from aggregator.store.outputs.digests import Digest, Plan


def next_due(digest: Digest, now: datetime) -> datetime | None:
    """A day that has had its digest, on time or as a catch-up, gets no second one."""
    if not (digest.plan.enabled and digest.is_confirmed):
        return None
    if digest.served_at:
        last = digest.served_at.astimezone(ZoneInfo(digest.plan.time_zone))
        now = max(now, datetime.combine(last.date(), time.max, last.tzinfo))
    return _next_time(digest.plan, now)


def served(digest: Digest, at: datetime, now: datetime) -> Digest:
    """The digest once the day of `at` has had its turn."""
    digest = replace(digest, served_at=at)
    return replace(digest, due_at=next_due(digest, now))


def _next_time(plan: Plan, after: datetime) -> datetime:
    """A time that the clocks skip comes an hour late; one that they repeat counts the first time."""
    zone = ZoneInfo(plan.time_zone)
    days = (after.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    clock = time(*divmod(plan.minute, 60))
    moments = (
        datetime.combine(day, clock, zone).astimezone(UTC) for day in days if day.weekday() in plan.days
    )
    return next(moment for moment in moments if moment > after)
