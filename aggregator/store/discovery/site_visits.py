"""Who lets suggested sites be visited, and what the visits found."""

from collections.abc import Set
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, update

from aggregator.store.tables.discovery import interests, site_visitors, site_visits
from aggregator.values.interests import Visit

_VISIT = TypeAdapter(Visit)


def allows_visits(db: Connection, user_id: int) -> bool:
    return db.scalar(select(site_visitors.c.user_id).filter_by(user_id=user_id)) is not None


def allow_visits(db: Connection, user_id: int, allowed: bool, now: datetime) -> None:
    db.execute(delete(site_visitors).filter_by(user_id=user_id))
    if allowed:
        db.execute(insert(site_visitors).values(user_id=user_id, due_at=now))


def users_due(db: Connection, now: datetime) -> list[int]:
    due = select(site_visitors.c.user_id).where(site_visitors.c.due_at <= now)
    return list(db.scalars(due.order_by(site_visitors.c.due_at)))


def look_again_at(db: Connection, user_id: int, due_at: datetime) -> None:
    db.execute(update(site_visitors).filter_by(user_id=user_id).values(due_at=due_at))


def load_visits(db: Connection, user_id: int) -> dict[str, Visit]:
    stored = select(site_visits.c.site, site_visits.c.findings).filter_by(user_id=user_id)
    return {site: _VISIT.validate_python(findings) for site, findings in db.execute(stored)}


def visit_times(db: Connection, user_id: int) -> dict[str, datetime]:
    stored = select(site_visits.c.site, site_visits.c.visited_at).filter_by(user_id=user_id)
    return dict(db.execute(stored).all())


def save_visit(db: Connection, user_id: int, site: str, visit: Visit, now: datetime) -> None:
    """Nothing is kept for a user who has withdrawn, or been deleted, since the visit began."""
    if allows_visits(db, user_id):
        db.execute(delete(site_visits).filter_by(user_id=user_id, site=site))
        findings = _VISIT.dump_python(visit, mode="json")
        db.execute(insert(site_visits).values(user_id=user_id, site=site, visited_at=now, findings=findings))


def forget_visits(db: Connection, user_id: int, before: datetime) -> None:
    """Those to unwanted sites stay: they are what similar sites are known by."""
    unwanted = (
        select(interests.c.key).filter_by(user_id=user_id, kind="sources").where(interests.c.weight < 0)
    )
    old = delete(site_visits).filter_by(user_id=user_id).where(site_visits.c.visited_at < before)
    db.execute(old.where(site_visits.c.site.not_in(unwanted)))


def forget_feed_visits(db: Connection, keep: Set[str]) -> None:
    """Every user's visits that began at a feed's address, except at those in `keep`."""
    visited = select(site_visits.c.site).where(site_visits.c.site.contains("://")).distinct()
    for url in set(db.scalars(visited)) - keep:
        db.execute(delete(site_visits).filter_by(site=url))
