"""What every process that fetches pages shares: the cache, sites' pauses and the day's budget."""

import zlib
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from aggregator.store.tables.pages import page_cache, page_pauses, page_requests


def cached(db: Connection, key: int, now: datetime) -> bytes | None:
    body = db.scalar(select(page_cache.c.body).where(page_cache.c.key == key, page_cache.c.expires_at > now))
    return None if body is None else zlib.decompress(body)


def cache(db: Connection, key: int, body: bytes, expires_at: datetime) -> None:
    db.execute(delete(page_cache).filter_by(key=key))
    db.execute(insert(page_cache).values(key=key, body=zlib.compress(body), expires_at=expires_at))


def is_paused(db: Connection, site: int, now: datetime) -> bool:
    until = db.scalar(select(page_pauses.c.until).filter_by(site=site))
    return until is not None and until > now


def pause(db: Connection, site: int, until: datetime) -> None:
    db.execute(delete(page_pauses).filter_by(site=site))
    db.execute(insert(page_pauses).values(site=site, until=until))


def requests_made(db: Connection, now: datetime) -> int:
    """On the UTC day of `now`."""
    return db.scalar(select(page_requests.c.made).filter_by(day=now.date())) or 0


def spend_request(db: Connection, budget: int, now: datetime) -> bool:
    """Count one request, unless the day's are spent. Writers take turns, so no two get the last one."""
    made = requests_made(db, now)
    if made >= budget:
        return False
    db.execute(delete(page_requests).filter_by(day=now.date()))
    db.execute(insert(page_requests).values(day=now.date(), made=made + 1))
    return True


def expire_page_cache(db: Connection, now: datetime) -> int:
    """Returns how many pages were dropped. What was learned about an item goes only with the item."""
    db.execute(delete(page_pauses).where(page_pauses.c.until <= now))
    db.execute(delete(page_requests).where(page_requests.c.day < now.date()))
    return db.execute(delete(page_cache).where(page_cache.c.expires_at <= now)).rowcount
