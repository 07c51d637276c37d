"""Users and their preferences."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, RowMapping, insert, select, update

from aggregator.errors import InputError, NotFoundError
from aggregator.store.items.entries import queue_for_forming
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import entries
from aggregator.store.tables.users import users
from aggregator.values import Strictness
from aggregator.values.preferences import Preferences

FIRST_USER = "admin"


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    is_admin: bool
    has_password: bool
    preferences: Preferences


def create_user(db: Connection, name: str, now: datetime, *, is_admin: bool = False) -> User:
    if find_user(db, name):
        raise InputError(f"There is already a user called {name}.")
    statement = insert(users).values(name=name, is_admin=is_admin, preferences={}, created_at=now)
    return user_from_row(db.execute(statement.returning(users)).mappings().one())


def ensure_first_user(db: Connection, now: datetime) -> User:
    """The oldest user; in a new installation, an administrator with no password."""
    row = db.execute(select(users).order_by(users.c.id).limit(1)).mappings().first()
    return user_from_row(row) if row else create_user(db, FIRST_USER, now, is_admin=True)


def list_users(db: Connection) -> list[User]:
    return [user_from_row(row) for row in db.execute(select(users).order_by(users.c.id)).mappings()]


def find_user(db: Connection, name: str) -> User | None:
    row = db.execute(select(users).where(users.c.name == name)).mappings().first()
    return user_from_row(row) if row else None


def get_user(db: Connection, user_id: int) -> User:
    row = db.execute(select(users).where(users.c.id == user_id)).mappings().first()
    if row is None:
        raise NotFoundError("There is no such user.")
    return user_from_row(row)


def save_preferences(db: Connection, user_id: int, preferences: Preferences) -> None:
    """Store them, and bring the user's stories in line."""
    old = get_user(db, user_id).preferences
    db.execute(update(users).where(users.c.id == user_id).values(preferences=asdict(preferences)))
    own = entries.c.user_id == user_id
    if (old.grouping, old.strictness) != (preferences.grouping, preferences.strictness):
        queue_for_forming(db, own)
    if old.resurface != preferences.resurface:
        settle_where(db, user_id, own & (entries.c.id != entries.c.story_id))


def user_from_row(row: RowMapping) -> User:
    stored: dict[str, Any] = {
        field.name: row["preferences"][field.name]
        for field in fields(Preferences)
        if field.name in row["preferences"]
    }
    if "strictness" in stored:
        stored["strictness"] = Strictness(stored["strictness"])
    has_password = row["password_hash"] is not None
    return User(row["id"], row["name"], row["is_admin"], has_password, Preferences(**stored))
