"""When a digest is due."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from aggregator.store.digests import Digest, Plan

# A catch-up stands in for a digest that would follow it sooner than this.
MIN_GAP = timedelta(hours=12)


def next_time(plan: Plan, after: datetime) -> datetime:
    """A time that the clocks skip comes an hour late; one that they repeat counts the first time."""
    zone = ZoneInfo(plan.time_zone)
    days = (after.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    clock = time(*divmod(plan.minute, 60))
    moments = (
        datetime.combine(day, clock, zone).astimezone(UTC) for day in days if day.weekday() in plan.days
    )
    return next(moment for moment in moments if moment > after)


def first_time(digest: Digest, now: datetime) -> datetime | None:
    """For a plan that has just changed. A day that has had its digest gets no second one."""
    if not (digest.plan.enabled and digest.is_confirmed):
        return None
    if digest.served_at:
        served = digest.served_at.astimezone(ZoneInfo(digest.plan.time_zone))
        now = max(now, datetime.combine(served.date(), time.max, served.tzinfo))
    return next_time(digest.plan, now)
