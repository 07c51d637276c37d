"""Users and their preferences."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, RowMapping, delete, exists, insert, select, update

from aggregator.errors import InputError, NotFoundError
from aggregator.store.feeds.feeds import delete_feed_if_unused
from aggregator.store.items.entries import queue_for_forming
from aggregator.store.reading.settle import settle_where
from aggregator.store.tables.entries import entries
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.users import users
from aggregator.values import Strictness
from aggregator.values.preferences import Preferences

FIRST_USER = "admin"
_HAS_ACCOUNTS = exists().where(users.c.password_hash.is_not(None))
_LOCAL_USER = select(users).where(~_HAS_ACCOUNTS.correlate(None)).order_by(users.c.id).limit(1)


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    is_admin: bool
    has_password: bool
    preferences: Preferences
    has_time_zone: bool  # false until any preference is saved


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
    update_user(db, user_id, preferences=asdict(preferences))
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
    return User(
        row["id"], row["name"], row["is_admin"], has_password, Preferences(**stored), "time_zone" in stored
    )


def has_accounts(db: Connection) -> bool:
    """False in local mode, which ends for good when the first password is set."""
    return bool(db.scalar(select(_HAS_ACCOUNTS)))


def local_user(db: Connection) -> User | None:
    """The user whom every visitor is, as long as nobody has a password."""
    row = db.execute(_LOCAL_USER).mappings().first()
    return user_from_row(row) if row else None


def user_called(db: Connection, name: str) -> User | None:
    """Ignores case, in Python: the two databases fold it differently."""
    wanted = name.strip().casefold()
    rows = db.execute(select(users)).mappings().all()
    return next((user_from_row(row) for row in rows if row["name"].casefold() == wanted), None)


def password_hash(db: Connection, user_id: int) -> str | None:
    stored: str | None = db.scalar(select(users.c.password_hash).where(users.c.id == user_id))
    return stored


def update_user(db: Connection, user_id: int, **values: object) -> None:
    db.execute(update(users).filter_by(id=user_id).values(values))


def delete_user(db: Connection, user_id: int) -> None:
    """With all that is theirs. So go the feeds that nobody else follows, and their credentials."""
    followed = db.scalars(select(subscriptions.c.feed_id).filter_by(user_id=user_id)).all()
    owned = db.scalars(select(feeds.c.id).filter_by(owner_id=user_id)).all()
    db.execute(delete(users).where(users.c.id == user_id))
    for feed_id in {*followed, *owned}:
        delete_feed_if_unused(db, feed_id)
