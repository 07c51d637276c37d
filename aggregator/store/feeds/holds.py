"""Servers that have asked for fewer requests."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from aggregator.clock import CLOCK_SLACK
from aggregator.store.tables.feeds import server_holds


class Hold(NamedTuple):
    """The columns of `server_holds` say what each field means."""

    server: str
    asked_at: datetime
    until: datetime
    gap_seconds: int
    ends_at: datetime


def load_holds(db: Connection, now: datetime) -> dict[str, Hold]:
    stored = select(*server_holds.c[Hold._fields]).where(_stands(now))
    return {row.server: Hold._make(row) for row in db.execute(stored)}


def is_held(db: Connection, server: str, now: datetime) -> bool:
    held = exists().where(server_holds.c.server == server, server_holds.c.until > now, _stands(now))
    return bool(db.scalar(select(held)))


def save_hold(db: Connection, hold: Hold) -> None:
    db.execute(delete(server_holds).where((server_holds.c.server == hold.server) | ~_stands(hold.asked_at)))
    db.execute(insert(server_holds).values(hold._asdict()))


def _stands(now: datetime) -> ColumnElement[bool]:
    return (server_holds.c.ends_at > now) & (server_holds.c.asked_at <= now + CLOCK_SLACK)
