"""Managing users: names, passwords, rights and removal."""

import re
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select, update

from aggregator.errors import InputError
from aggregator.store.accounts.users import User, create_user, get_user, user_from_row
from aggregator.store.feeds.subscribing import delete_feed_if_unused
from aggregator.store.tables.feeds import feeds
from aggregator.store.tables.subscriptions import subscriptions
from aggregator.store.tables.users import sessions, users

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_HAS_ACCOUNTS = exists().where(users.c.password_hash.is_not(None))
_LOCAL_USER = select(users).where(~_HAS_ACCOUNTS.correlate(None)).order_by(users.c.id).limit(1)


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


def add_account(
    db: Connection, name: str, hashed: str | None, now: datetime, *, is_admin: bool = False
) -> User:
    """A user with no password can sign in only through a trusted proxy."""
    if (owner := local_user(db)) is not None:
        raise InputError(
            f"First give {owner.name} a password, or they would be locked out: aggregator users password"
        )
    is_first = not has_accounts(db)
    user = create_user(db, _free_name(db, name), now, is_admin=is_admin or is_first)
    if hashed:
        set_password(db, user.id, hashed)
    return get_user(db, user.id)


def set_password(db: Connection, user_id: int, hashed: str) -> None:
    """Also signs the user out of every browser."""
    db.execute(update(users).where(users.c.id == user_id).values(password_hash=hashed))
    db.execute(delete(sessions).where(sessions.c.user_id == user_id))


def rename_user(db: Connection, user_id: int, name: str) -> None:
    db.execute(update(users).where(users.c.id == user_id).values(name=_free_name(db, name, user_id)))


def set_admin(db: Connection, user: User, is_admin: bool) -> None:
    if not is_admin:
        _keep_an_administrator(db, user)
    db.execute(update(users).where(users.c.id == user.id).values(is_admin=is_admin))


def remove_user(db: Connection, user: User) -> None:
    """Deletes all that is theirs. So go the feeds that nobody else follows, and their credentials."""
    _keep_an_administrator(db, user)
    followed = db.scalars(select(subscriptions.c.feed_id).filter_by(user_id=user.id)).all()
    owned = db.scalars(select(feeds.c.id).filter_by(owner_id=user.id)).all()
    db.execute(delete(users).where(users.c.id == user.id))
    for feed_id in {*followed, *owned}:
        delete_feed_if_unused(db, feed_id)


def _free_name(db: Connection, name: str, own_id: int | None = None) -> str:
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise InputError("A user name is 1 to 64 letters or digits; after the first it may hold . _ - + @")
    taken = user_called(db, name)
    if taken and taken.id != own_id:
        raise InputError(f"There is already a user called {taken.name}.")
    return name


def _keep_an_administrator(db: Connection, leaving: User) -> None:
    another = exists().where(users.c.is_admin, users.c.password_hash.is_not(None), users.c.id != leaving.id)
    if leaving.is_admin and not db.scalar(select(another)):
        raise InputError(f"{leaving.name} is the only administrator. Make another one first.")
