"""Signed-in browsers."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from aggregator.errors import NotFoundError
from aggregator.signing import token_digest
from aggregator.store.accounts.users import User, user_from_row
from aggregator.store.engine.batches import possible_id
from aggregator.store.tables.users import sessions, users

IDLE_LIMIT = timedelta(days=30)

_BY_DIGEST = (
    select(users, sessions.c.id.label("session_id"), sessions.c.used_at)
    .join_from(sessions, users)
    .where(sessions.c.digest == bindparam("digest"))
)


@dataclass(frozen=True, slots=True)
class SignedIn:
    user: User
    session_id: int
    used_at: datetime


@dataclass(frozen=True, slots=True)
class Session:
    id: int
    browser: str
    address: str
    created_at: datetime
    used_at: datetime


def start_session(db: Connection, user_id: int, now: datetime, browser: str = "", address: str = "") -> str:
    """Returns the token for the cookie."""
    db.execute(delete(sessions).where(sessions.c.used_at < now - IDLE_LIMIT))
    token = secrets.token_urlsafe(32)
    db.execute(
        insert(sessions).values(
            user_id=user_id,
            digest=token_digest(token),
            browser=browser[:300],
            address=address[:64],
            created_at=now,
            used_at=now,
        )
    )
    return token


def find_session(db: Connection, token: str, now: datetime) -> SignedIn | None:
    row = db.execute(_BY_DIGEST, {"digest": token_digest(token)}).mappings().first()
    if row is None or row["used_at"] < now - IDLE_LIMIT:
        return None
    return SignedIn(user_from_row(row), row["session_id"], row["used_at"])


def touch_session(db: Connection, session_id: int, now: datetime) -> None:
    db.execute(update(sessions).where(sessions.c.id == session_id).values(used_at=now))


def list_sessions(db: Connection, user_id: int, now: datetime) -> list[Session]:
    statement = (
        select(*sessions.c["id", "browser", "address", "created_at", "used_at"])
        .where(sessions.c.user_id == user_id, sessions.c.used_at >= now - IDLE_LIMIT)
        .order_by(sessions.c.used_at.desc())
    )
    return [Session(*row) for row in db.execute(statement)]


def end_session(db: Connection, user_id: int, session_id: int) -> None:
    own = delete(sessions).filter_by(user_id=user_id, id=possible_id(session_id))
    if not db.execute(own).rowcount:
        raise NotFoundError("There is no such session.")


def end_sessions(db: Connection, user_id: int, keep: int | None = None) -> None:
    db.execute(delete(sessions).where(sessions.c.user_id == user_id, sessions.c.id != keep))
